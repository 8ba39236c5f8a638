"""Finding a booth among those of the previous election, by name and size. Numbers play no part: few booths keep theirs.

Each old booth of the segment gets a score in log-odds, after Fellegi and Sunter: agreement in place, room, side of the
building and kind of building, and in the number of electors. A softmax over them, and over "none of these", gives the
chance of each. Two new booths may take the same old one, which is how a split shows.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from elections.stats.booth_names import BoothName, parse

SURE = 0.9
SUGGESTIONS = 5
LEAST_LIKENESS, WIDEST_GAP = 0.5, 10.0
PLACE_WEIGHT, WHOLE_WEIGHT = 35.0, 4.0
NONE_OF_THESE = -9.0
# What it costs if a part is in one name only, and if it is in both and differs.
ROOM, SIDE, BUILDING = (2.0, 7.0), (2.0, 7.0), (1.5, 4.0)


@dataclass(frozen=True)
class Match:
    """`rows` are positions among the old booths, likeliest first. If `sure`, the first needs no confirming."""

    rows: list[int]
    sure: bool


def suggest(new: pd.DataFrame, old: pd.DataFrame) -> list[Match]:
    """A match for each new booth. Both frames have `name` and `electors`, and are of one segment or seat."""
    now, before = [parse(name) for name in new.name], [parse(name) for name in old.name]
    place = place_likeness(now, before)
    score = PLACE_WEIGHT * (place - 1)
    score += WHOLE_WEIGHT * (likeness([name.whole for name in now], [name.whole for name in before]) - 1)
    score -= disagreement(now, before, lambda name: name.room, ROOM)
    score -= disagreement(now, before, lambda name: name.side, SIDE)
    score -= disagreement(now, before, lambda name: name.building, BUILDING)
    score += size_evidence(new.electors.to_numpy(float, na_value=np.nan), old.electors.to_numpy(float, na_value=np.nan))
    odds = np.exp(score)
    chance = odds / (odds.sum(axis=1, keepdims=True) + np.exp(NONE_OF_THESE))
    matches = []
    for row, name in enumerate(now):
        plausible = (place[row] >= LEAST_LIKENESS) & (score[row] >= score[row].max() - WIDEST_GAP) & bool(name.whole)
        best = [int(old) for old in np.argsort(-score[row])[:SUGGESTIONS] if plausible[old]]
        matches.append(Match(best, bool(best and name.place and chance[row, best[0]] >= SURE)))
    return matches


def likeness(now: Sequence[str], before: Sequence[str], scorer: Any = fuzz.ratio) -> np.ndarray:
    return process.cdist(now, before, scorer=scorer) / 100


def place_likeness(now: list[BoothName], before: list[BoothName]) -> np.ndarray:
    """Vowels count for less than consonants, and neither the order of words nor the spaces between them count."""

    def compare(change: Callable[[str], str], scorer: Any = fuzz.ratio) -> np.ndarray:
        return likeness([change(name.place) for name in now], [change(name.place) for name in before], scorer)

    def consonants(place: str) -> str:
        return re.sub(r"(?<=.)[aeiou]", "", place.replace(" ", ""))

    joined = (compare(lambda place: place.replace(" ", "")) + compare(consonants)) / 2
    return np.maximum.reduce(
        [joined, compare(str, fuzz.token_sort_ratio) - 0.03, compare(str, fuzz.token_set_ratio) - 0.15]
    )


def disagreement(
    now: list[BoothName], before: list[BoothName], part: Callable[[BoothName], Any], costs: tuple[float, float]
) -> np.ndarray:
    codes: dict[Any, int] = {}
    ours, theirs = ([codes.setdefault(part(name), len(codes)) for name in names] for names in (now, before))
    cost = np.array([[0 if a == b else costs[bool(a and b and set(a).isdisjoint(b))] for b in codes] for a in codes])
    return cost[np.ix_(ours, theirs)]


def size_evidence(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Most booths keep their size within a tenth or so. The rest, split or rearranged, may be any size."""
    with np.errstate(divide="ignore", invalid="ignore"):
        change = np.log(now[:, None] / before) - 0.03
    evidence = np.log(0.2 + 3 * np.exp(-0.5 * (change / 0.1) ** 2))
    return np.where(np.isfinite(change), evidence, 0)
