"""What must hold across the rows of an election table. Each check returns the table, ready for use."""

import pandas as pd

from elections.stats.layouts import NOTA, SEAT_KEY
from elections.stats.parties import party_mark
from foundation.tables.layout import plain
from foundation.tables.reading import refuse


def check_seats(frame: pd.DataFrame) -> pd.DataFrame:
    seat = frame.groupby(SEAT_KEY, sort=False).ngroup()
    name = frame.name.map({name: plain(name) or None for name in frame.name.unique()})
    differs = name.notna() & (name != name.groupby(seat).transform("first"))
    refuse(frame, differs, "name", "an earlier row gives another name to this state's seat of this number")
    return with_seat_details(frame)


def with_seat_details(frame: pd.DataFrame) -> pd.DataFrame:
    """Give every row its seat's details, which people often type on the seat's first row only."""
    seat = frame.groupby(SEAT_KEY, sort=False).ngroup()
    details = ["name", "reservation", "region", "locality", "phase"]
    given = frame[details].where(frame[details] != "").groupby(seat).transform("first").fillna("")
    return frame.assign(**given, electors=frame.electors.groupby(seat).transform("first"))


def check_candidates(frame: pd.DataFrame) -> pd.DataFrame:
    frame = check_seats(with_party_marks(frame))
    refuse(frame, frame.duplicated([*SEAT_KEY, "serial"]), "serial", "this seat already has a candidate in that place")
    only_nota = frame.party.eq(NOTA).groupby([frame.state, frame.seat]).transform("all")
    refuse(frame, only_nota, "party", "this seat has no candidate but NOTA")
    return frame


def check_crosswalk(frame: pd.DataFrame) -> pd.DataFrame:
    refuse(frame, frame.duplicated(["state", "old_seat", "seat"]), "seat", "this pair of seats is given twice")
    total = frame.groupby(["state", "old_seat"]).share.transform("sum")
    refuse(frame, total > 1.02, "share", "the shares of this old seat add up to more than 1")
    return frame


def with_party_marks(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(party=frame.party.map({party: party_mark(party) for party in frame.party.unique()}))
