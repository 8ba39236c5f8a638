"""What a column holds that must not be stored in clear: something that names a person, or a vote."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from elections.models import Candidate, Spelling
from foundation.models import Study
from foundation.tables.layout import plain
from surveys.imports.cells import mapped
from surveys.questionnaires.identifying import IDENTIFIER, PERSONAL
from surveys.stats.margins import spelling
from surveys.stats.telling import is_telling

MOST_CHOICES = 100
LONGEST_LABEL = 120
BOOKKEEPING = re.compile(
    r"_|meta[/.-]|(end|today|start|status|edits|key)$|submi|attachments|form.?(def|ver)|review|interview__|sssys", re.I
)
SEEMS_A_VOTE = re.compile(
    r"vot(e(?!r)|ing)|ballot|party|candidate|recall|last.?(time|election)|वोट|पार्टी", re.IGNORECASE
)
FEWEST_TO_COMPARE = 20


def seems_personal(heading: str) -> bool:
    """Whether the heading suggests a column about the form, the phone, or who and where the person is."""
    words = re.sub("party.?id", "party", heading, flags=re.IGNORECASE)
    return bool(BOOKKEEPING.match(words) or is_telling(words) or PERSONAL.search(words))


def numbers_identify(numbers: pd.Series) -> bool:
    """Whether they look like phone numbers, postcodes, positions or a numbering of the rows."""
    if numbers.empty:
        return False
    whole, size = (numbers % 1 == 0).all(), numbers.abs()
    return bool(
        (size >= 10**9).any()
        or (numbers.round(3) != numbers).mean() > 0.5
        or (whole and size.min() >= 10**5 and (numbers % 100 != 0).mean() > 0.5)
        or (whole and len(numbers) > MOST_CHOICES and numbers.is_unique)
    )


def why_not_choices(given: pd.Series, known: Iterable[str] = ()) -> str:
    """Why a column's words cannot be labels, or "". Those that are `known` as labels already are not in doubt."""
    counts = mapped(given, spelling).value_counts()
    if any(map(IDENTIFIER.search, counts.index)):
        return "it holds numbers, addresses or positions that could identify someone"
    new = counts.drop(list(map(spelling, known)), errors="ignore")
    sentences = new[new.index.str.count(" ") >= 6]
    if (
        len(counts) > MOST_CHOICES
        or any(len(label) > LONGEST_LABEL for label in counts.index)
        or (new == 1).sum() > max(2, len(given) / 4)
        or (sentences < 5).any()
    ):
        return "it is free text"
    return ""


@dataclass(frozen=True)
class Votes:
    """What a column is compared with to tell whether it holds a vote."""

    names: frozenset[str]  # of the study's parties, alliances and candidates, past and present
    cast: pd.Series  # by row, the party or the code in the file's vote column

    @classmethod
    def of(cls, study: Study, cast: pd.Series) -> "Votes":
        lines = [
            *Candidate.objects.filter(seat__study=study).values_list("party", "alliance", "name"),
            *study.past_results.values_list("party", "alliance", "candidate"),
            *study.spellings.filter(kind=Spelling.Kind.PARTY).values_list("variant"),
        ]
        return cls(frozenset(plain(name) for line in lines for name in line if name), cast)

    def share_named(self, labels: pd.Series) -> float:
        """The share of the labels that are or mention a party or a candidate, as “BJP (lotus)” does."""
        named = {
            label: not self.names.isdisjoint(map(plain, [label, *re.split(r"\s*[(),/:]\s*| - ", label)]))
            or not self.names.isdisjoint(map(plain, re.findall(r"\b[A-Z]{3,}\b", label)))
            for label in labels.unique()
        }
        return float(labels.map(named).mean()) if len(labels) else 0

    def follow(self, given: pd.Series) -> bool:
        """Whether knowing the answer halves the errors in guessing the vote, as a party's nickname or symbol would.

        That is Goodman and Kruskal's lambda = (sum over answers of its commonest vote's count - m) / (n - m) >= 1/2,
        where m of the n votes are the commonest of all.
        """
        cast = self.cast[given.index][lambda votes: votes != ""]
        if len(cast) < FEWEST_TO_COMPARE or cast.nunique() < 2:
            return False
        table = cast.groupby(given[cast.index]).value_counts().unstack(fill_value=0)
        commonest = table.sum().max()
        return bool(2 * (table.max(axis=1).sum() - commonest) >= len(cast) - commonest)
