"""Form 20, the returning officer's sheet of one segment's votes by booth. It names neither the seat nor the parties."""

import re
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

from elections.stats.checks import without_postal_votes
from elections.stats.layouts import BOOTH, BOOTH_NAME, ELECTORS, MOST_PEOPLE, NOTA, SEAT_KEY, Matches
from elections.stats.parties import is_nota
from foundation.errors import InputError
from foundation.tables.layout import Column, Layout, Source
from foundation.tables.not_data import kind_of
from foundation.tables.reading import headings, read_table

SHEET = Layout("Form 20", (BOOTH, BOOTH_NAME, ELECTORS))
ABOUT_THE_BOOTH = [column.name for column in SHEET.columns]
NUMBERED = re.compile(r"\d+[-.):_\s]+(?=[^\W\d])")
NOT_A_CANDIDATE = re.compile(
    r"\b(total|(fe)?male|others?|voters?|votes?|electors|rejected|tendered|turnout|no)\b", re.IGNORECASE
)
SAME_PERSON = 80


@dataclass(frozen=True)
class Sheet:
    """`votes` has a column for each candidate, under the sheet's heading. `miscounted` are rows unlike their total."""

    booths: pd.DataFrame
    votes: pd.DataFrame
    miscounted: list[int]

    @property
    def names(self) -> list[str]:
        return [NUMBERED.sub("", heading, count=1) for heading in self.votes]


def read(source: Source, matches: Matches = None) -> Sheet:
    chosen = {name: heading for name, heading in (matches or {}).items() if heading and name in ABOUT_THE_BOOTH}
    names = headings(source, SHEET, chosen)
    others = [name for name in names if name not in SHEET.match(names, chosen).values()]
    possible = [name for name in others if not kind_of(NUMBERED.sub("", name, count=1))]
    candidates = [name for name in possible if NUMBERED.match(name) or is_nota(name)]
    if len(candidates) < 2:
        candidates = [name for name in possible if is_nota(name) or not NOT_A_CANDIDATE.search(name)]
    totals = [
        name
        for name in others
        if re.match(r"total (votes secured|(no\.? )?of valid|valid)", name.replace("_", " "), re.IGNORECASE)
    ]
    # Numbered by position, so that a heading cannot collide with one of our own column names.
    counted = {f"#{place}": name for place, name in enumerate([*candidates, *totals[:1]])}
    counts = [Column(key, "integer", blank=True, minimum=0, maximum=MOST_PEOPLE, people=True) for key in counted]
    frame = without_postal_votes(read_table(source, Layout(SHEET.name, (*SHEET.columns, *counts)), chosen | counted))
    if len(candidates) < 2:
        raise InputError("has no column of votes for each candidate", file=source.name)
    numbers = frame[list(counted)].fillna(0).astype("int64").rename(columns=counted)
    votes, miscounted = numbers[candidates], []
    if totals:
        with_nota = votes.sum(axis=1)
        without = with_nota - votes[[name for name in candidates if is_nota(name)]].sum(axis=1)
        miscounted = frame.index[(numbers[totals[0]] != with_nota) & (numbers[totals[0]] != without)].tolist()
    return Sheet(frame[ABOUT_THE_BOOTH], votes, miscounted)


def segment_in(file: str) -> str:
    """The segment's number in a name such as "AC 012.xlsx" or "Form20_12_2014.csv", or ""."""
    stem = re.sub(r"form[\W_]*20", " ", PurePath(file).stem.lower())
    found = re.search(r"(?:ac|segment|seg)[\W_]*(\d{1,3})(?!\d)", stem) or re.search(r"(?<!\d)(\d{1,3})(?!\d)", stem)
    return str(int(found[1])) if found else ""


def alike(names: list[str], candidates: pd.Series) -> np.ndarray:
    def words(name: str) -> str:
        return re.sub(r"\b(dr|adv|smt|shri|sri|prof)\b|[.,()_]", " ", name.lower())

    return process.cdist(names, candidates.tolist(), scorer=fuzz.token_sort_ratio, processor=words, score_cutoff=60)


def seat_of(sheet: Sheet, history: pd.DataFrame) -> tuple[str, str] | None:
    """The seat where most of the sheet's candidates stood, if over half of them did."""
    names = [name for name in sheet.names if not is_nota(name)]
    if history.empty or not names:
        return None
    matched = pd.DataFrame(
        alike(names, history.candidate).T >= SAME_PERSON, pd.MultiIndex.from_frame(history[SEAT_KEY])
    )
    counts = matched.groupby(level=SEAT_KEY).any().sum(axis=1)
    return counts.idxmax() if counts.max() > len(names) / 2 else None


def parties_of(sheet: Sheet, seat: pd.DataFrame) -> list[str]:
    """Each column's party from the seat's results, or "". Of two namesakes, votes tell which is which."""
    names, seat = sheet.names, seat[seat.party != NOTA]
    likeness = alike(names, seat.candidate)
    here = np.sqrt(sheet.votes.sum().to_numpy() / max(sheet.votes.to_numpy().sum(), 1))
    there = np.sqrt(seat.votes.to_numpy() / max(seat.votes.sum(), 1))
    parties = [NOTA if is_nota(name) else name if name in set(seat.party) else "" for name in names]
    for column, row in zip(*linear_sum_assignment(20 * np.abs(here[:, None] - there) - likeness), strict=True):
        if likeness[column, row] >= SAME_PERSON and not parties[column]:
            parties[column] = seat.party.iloc[row]
    return parties
