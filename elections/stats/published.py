"""Results as they are published: TCPD's export of many elections, and tables from the Election Commission's site."""

from dataclasses import replace

import pandas as pd

from elections.stats.checks import check_seats, note_summed_places, with_party_marks, without_sums
from elections.stats.layouts import HISTORY, INDEPENDENT, NOTA, SEAT_KEY, Matches
from elections.stats.parties import short_name
from foundation.errors import InputError
from foundation.tables.layout import Column, Layout, Source
from foundation.tables.reading import read_table, refuse

ELECTION = (
    Column("year", "integer", required=False, minimum=1900, maximum=2200, help="If the file has several elections"),
    Column("poll_no", "integer", required=False, help="Above 0 for a by-election, which is left out"),
    Column("assembly_no", required=False, help="The number of the house elected"),
    Column("election_type", required=False),
)
# Some by-elections have no party or votes on record, so those are demanded only of the election chosen.
PUBLISHED = Layout(
    HISTORY.name, (*(replace(c, blank=True) if c.name in ("party", "votes") else c for c in HISTORY.columns), *ELECTION)
)


def read(source: Source, matches: Matches = None, layout: Layout = PUBLISHED) -> pd.DataFrame:
    """Every general election in the file. The layout must hold the ELECTION columns."""
    frame = read_table(source, layout, matches)
    frame = frame[frame.poll_no.fillna(0) == 0]
    if frame.empty:
        raise InputError("holds only by-elections", file=source.name)
    if frame.poll_no.notna().any():
        frame = frame.assign(state=frame.state.str.replace("_", " "))
    if frame.year.notna().any():
        refuse(frame, frame.year.isna(), "year", "is empty")
        # A state that voted late, as Punjab did in 1985 and 1992, belongs to the Lok Sabha that it joined.
        national = frame.election_type.str.contains("Lok Sabha") & (frame.assembly_no != "")
        frame = frame.assign(year=frame.year.mask(national, frame.groupby("assembly_no").year.transform("min")))
    return with_party_marks(frame)


def years(frame: pd.DataFrame) -> list[int]:
    return sorted(map(int, frame.year.dropna().unique()))


def election_of(frame: pd.DataFrame, year: int | None) -> pd.DataFrame:
    held, file = years(frame), frame.attrs["file"]
    if year is None and len(held) > 1:
        cause = f"holds the elections of {', '.join(map(str, held))}. Choose one with “postpoll convert --year”"
        raise InputError(cause, file=file, column="year")
    if year is not None and held and year not in held:
        raise InputError(f"has no general election in {year}, only in {', '.join(map(str, held))}", file=file)
    frame = frame[frame.year == year] if year and held else frame
    refuse(frame, frame.party == "", "party", "is empty. Write IND for an independent")
    return frame


def as_history(frame: pd.DataFrame) -> pd.DataFrame:
    frame = without_sums(frame, SEAT_KEY)
    note_summed_places(frame, [], "state")
    note_summed_places(frame, ["state"], "seat")
    unopposed = ~frame.duplicated(SEAT_KEY, keep=False)
    refuse(frame, frame.votes.isna() & ~unopposed, "votes", "is empty")
    repeated = frame.duplicated([*SEAT_KEY, "party", "candidate", "votes"]) & (frame.party != INDEPENDENT)
    refuse(frame, repeated, "party", "repeats an earlier row, so its votes would count twice")
    frame = frame.assign(votes=frame.votes.fillna(0).astype("int64"))
    return check_seats(frame[[column.name for column in HISTORY.columns]])


def with_short_names(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(party=frame.party.map({party: short_name(party) for party in frame.party.unique()}))


def leaders(result: pd.DataFrame) -> pd.DataFrame:
    """The row with most votes in each seat, NOTA apart. Of two that tie, the first."""
    return result[result.party != NOTA].sort_values("votes", ascending=False, kind="stable").drop_duplicates(SEAT_KEY)


def seats_won(history: pd.DataFrame) -> pd.Series:
    """Seats by party, most first."""
    return leaders(history).party.value_counts()
