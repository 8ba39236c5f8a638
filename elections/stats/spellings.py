"""How alike two spellings of a name are."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from foundation.tables.layout import plain

# Names of states before they were changed, which no measure of spelling would connect.
FORMER_NAMES = {"orissa": "odisha", "pondicherry": "puducherry", "uttaranchal": "uttarakhand", "nctofdelhi": "delhi"}


def sound(word: str) -> str:
    """A word in lower-case Latin letters, without the choices that Indian names leave open: Raampoor is Rampur."""
    for written, heard in [("ee", "i"), ("oo", "u"), ("ph", "f"), ("au", "o"), ("ou", "o"), ("ai", "e"), ("ck", "k")]:
        word = word.replace(written, heard)
    word = re.sub(r"(?<=[bcdgjkprst])h+", "", word).translate(str.maketrans("wzqy", "vjki"))
    return re.sub(r"([a-z])\1+", r"\1", word)


def comparable(name: str) -> str:
    name = plain(re.sub(r"\(\s*(sc|st|gen)\s*\)", "", name, flags=re.IGNORECASE))
    return sound(FORMER_NAMES.get(name, name))


def likeness(one: str, other: str) -> float:
    """From 0 to 1. The order of words does not count."""
    by_word = fuzz.token_sort_ratio(sound(one.lower()), sound(other.lower()))
    return max(fuzz.ratio(comparable(one), comparable(other)), by_word) / 100


def closest(name: str, known: Iterable[str], least: float = 0.88) -> str:
    """The known name that this is probably a spelling of, or ""."""
    score, best = max(((likeness(name, other), other) for other in known), default=(0, ""))
    return best if score >= least else ""
