"""The columns of each election table. Free of pandas until a reader is called, so that pages can import it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from foundation.tables.layout import Column, Layout, Source

if TYPE_CHECKING:
    import pandas as pd

INDEPENDENT = "IND"
NOTA = "NOTA"

STATE = Column("state", aliases=("state name", "state/UT", "st name"), example="Bihar")
SEAT = Column(
    "seat",
    aliases=("seat no", "constituency no", "constituency code", "PC no", "PC code"),
    help="The seat's number in its state",
    example="1",
)
SEGMENT = Column("segment", required=False, aliases=("segment no", "AC no"), help="The assembly segment", example="4")
BOOTH = Column("booth", aliases=("booth no", "part no", "PS no", "polling station no"), example="12A")
PARTY = Column(
    "party", aliases=("party name",), help="IND for an independent, NOTA for none of the above", example="ABC"
)
VOTES = Column("votes", "integer", aliases=("total votes", "votes polled"), minimum=0, example="48210")
ELECTORS = Column("electors", "integer", required=False, aliases=("total electors",), minimum=0, example="1650000")
SEAT_DETAILS = (
    Column("name", required=False, aliases=("seat name", "constituency name", "constituency", "PC name", "AC name")),
    Column("reservation", required=False, aliases=("constituency type",), help="GEN, SC or ST", example="GEN"),
    Column("region", required=False, aliases=("sub region",), help="A part of the state that swings together"),
    Column("locality", required=False, help="Rural or urban"),
    Column("phase", required=False, help="The number of the phase in which the seat votes", example="1"),
    ELECTORS,
)
CANDIDATE_DETAILS = (
    Column("candidate", required=False, aliases=("candidate name",), example="Asha Devi"),
    Column("alliance", required=False),
)

HISTORY = Layout("results", (STATE, SEAT, PARTY, VOTES, *CANDIDATE_DETAILS, *SEAT_DETAILS))
CANDIDATES = Layout(
    "candidates",
    (
        STATE,
        SEAT,
        Column("serial", "integer", aliases=("OSN", "serial no"), minimum=1, help="Place on the ballot", example="1"),
        PARTY,
        *CANDIDATE_DETAILS,
        *SEAT_DETAILS,
    ),
)
CENSUS = Layout(
    "census",
    (
        STATE,
        Column("variable", help="What is counted, such as sex, age or locality", example="sex"),
        Column("category", example="F"),
        Column("share", "number", minimum=0, help="Of the state's adults", example="0.48"),
    ),
)
BOOTHS = Layout(
    "booths",
    (
        STATE,
        SEAT,
        SEGMENT,
        BOOTH,
        Column("name", required=False, aliases=("booth name", "part name", "PS name", "polling station name")),
        replace(ELECTORS, example="950"),
    ),
)
BOOTH_HISTORY = Layout("booth history", (STATE, SEAT, BOOTH, PARTY, replace(VOTES, kind="number", example="310")))
CROSSWALK = Layout(
    "crosswalk",
    (
        STATE,
        Column("old_seat", help="The seat's number at the previous election", example="1"),
        replace(SEAT, aliases=("new seat",), help="A seat of this election that took some of its electors"),
        Column("share", "number", minimum=0, maximum=1, help="Of the old seat's electors", example="0.6"),
    ),
)

Matches = Mapping[str, str] | None


def read_history(source: Source, matches: Matches = None) -> pd.DataFrame:
    return _read(source, HISTORY, matches)


def read_candidates(source: Source, matches: Matches = None) -> pd.DataFrame:
    return _read(source, CANDIDATES, matches)


def read_census(source: Source, matches: Matches = None) -> pd.DataFrame:
    return _read(source, CENSUS, matches)


def read_booths(source: Source, matches: Matches = None) -> pd.DataFrame:
    return _read(source, BOOTHS, matches)


def read_booth_history(source: Source, matches: Matches = None) -> pd.DataFrame:
    return _read(source, BOOTH_HISTORY, matches)


def read_crosswalk(source: Source, matches: Matches = None) -> pd.DataFrame:
    return _read(source, CROSSWALK, matches)


def _read(source: Source, layout: Layout, matches: Matches) -> pd.DataFrame:
    from elections.stats.checks import CHECKS
    from foundation.tables.reading import read_table

    return CHECKS[layout.name](read_table(source, layout, matches))
