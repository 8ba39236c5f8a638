"""What must hold across the rows of each election table. Each check returns the table, ready for use."""

from collections.abc import Callable

import pandas as pd

from foundation.tables.layout import plain
from foundation.tables.reading import refuse

SEAT_KEY = ["state", "seat"]
NOT_A_PARTY = {"ind": "IND", "independent": "IND", "nota": "NOTA", "noneoftheabove": "NOTA"}


def check_history(frame: pd.DataFrame) -> pd.DataFrame:
    return with_party_marks(frame)


def check_candidates(frame: pd.DataFrame) -> pd.DataFrame:
    frame = with_party_marks(frame)
    refuse(frame, frame.duplicated([*SEAT_KEY, "serial"]), "serial", "this seat already has a candidate in that place")
    only_nota = frame.party.eq("NOTA").groupby([frame.state, frame.seat]).transform("all")
    refuse(frame, only_nota, "party", "this seat has no candidate but NOTA")
    return frame


def check_census(frame: pd.DataFrame) -> pd.DataFrame:
    """Shares may be fractions or percentages, and come back summing to 1 for each state and variable."""
    refuse(frame, frame.duplicated(["state", "variable", "category"]), "category", "is given twice for this state")
    total = frame.groupby(["state", "variable"]).share.transform("sum")
    whole = total.between(0.97, 1.03) | total.between(97, 103)
    refuse(frame, ~whole, "share", "the shares of this state and variable do not add up to 1, or to 100%")
    return frame.assign(share=frame.share / total)


def check_booths(frame: pd.DataFrame) -> pd.DataFrame:
    cause = "this booth is listed twice. If numbers restart in each assembly segment, add a “segment” column"
    refuse(frame, frame.duplicated([*SEAT_KEY, "segment", "booth"]), "booth", cause)
    return frame


def check_crosswalk(frame: pd.DataFrame) -> pd.DataFrame:
    refuse(frame, frame.duplicated(["state", "old_seat", "seat"]), "seat", "this pair of seats is given twice")
    total = frame.groupby(["state", "old_seat"]).share.transform("sum")
    refuse(frame, total > 1.02, "share", "the shares of this old seat add up to more than 1")
    return frame


def with_party_marks(frame: pd.DataFrame) -> pd.DataFrame:
    """Write independents as IND and none of the above as NOTA, since the models treat neither as a party."""
    marks = {party: NOT_A_PARTY.get(plain(party), party) for party in frame.party.unique()}
    return frame.assign(party=frame.party.map(marks))


CHECKS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "results": check_history,
    "candidates": check_candidates,
    "census": check_census,
    "booths": check_booths,
    "booth history": with_party_marks,
    "crosswalk": check_crosswalk,
}
