"""What a post-poll model needs to know of each seat when it is more than a race for first place."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from elections.stats.layouts import INDEPENDENT, SEAT_KEY
from elections.stats.parties import blank_votes, the_rest
from elections.stats.rules import SeatRule
from forecasting.stats.adding_up import independents_apart
from forecasting.stats.evidence import Evidence
from forecasting.stats.seat_rules import can_win
from forecasting.stats.simulation import Simulation
from foundation.errors import InputError


def under_rule(evidence: Evidence, rule: SeatRule) -> tuple[Evidence, list[str]]:
    """Give each candidate their seat's `turnout` where it matters, and mark the `pooled` rows, which cannot win."""
    candidates, history = evidence.candidates, evidence.history
    members = candidates.seats
    rule.check_chosen(int(members.max()))
    candidates = candidates.assign(pooled=blank_votes(candidates.party))
    notes = []
    if not rule.leader_takes_all:
        candidates["pooled"] |= the_rest(candidates.party)
    if not rule.leader_takes_all or members.max() > 1:
        turnout = expected_turnout(candidates, [history])
        candidates = candidates.assign(turnout=turnout, held_by=candidates.held_by.where(members == 1, ""))
        notes += _unknown_sizes(candidates, history) if rule.nationwide or rule.national_threshold else []
    able = pd.Series(can_win(candidates)).groupby([candidates.state, candidates.seat]).any()
    if not able.all():
        raise InputError(f"The seat {' '.join(able.idxmin())} has no candidate who can win it.")
    if rule.nationwide:
        candidates, history = _independents_as_parties(candidates), _independents_as_parties(history)
    return replace(evidence, candidates=candidates, history=history, rule=rule), notes


def expected_turnout(candidates: pd.DataFrame, past: Sequence[pd.DataFrame]) -> np.ndarray:
    """The votes expected in each candidate's seat. The first of these that is known:

    today's electors at the seat's mean past turnout, since a surge fades; its last vote; its electors at the other
    seats' turnout; or its members at the votes for each member in its state, or else in the house.
    """
    seats = candidates.drop_duplicates(SEAT_KEY).set_index(SEAT_KEY)
    totals = [
        result.groupby(SEAT_KEY).agg({"votes": "sum", "electors": "max"}).astype(float).reindex(seats.index)
        for result in past[-3:]
    ]
    totals = [total.where(total > 0) for total in totals]
    electors = seats.electors.astype(float).where(lambda count: count > 0)
    rate = pd.concat([total.votes / total.electors for total in totals], axis=1).mean(axis=1)
    votes = (electors * rate).fillna(totals[-1].votes)
    votes = votes.fillna(electors * np.nan_to_num((votes / electors).mean(), nan=1))
    members = seats.seats.astype(float).fillna(1) if "seats" in seats else 1
    each = votes / members
    each = each.fillna(each.groupby("state").transform("mean")).fillna(each.mean()).fillna(1)
    return candidates.join((each * members).rename("expected"), on=SEAT_KEY).expected.to_numpy()


def _unknown_sizes(candidates: pd.DataFrame, history: pd.DataFrame) -> list[str]:
    seats = candidates.drop_duplicates(SEAT_KEY).set_index(SEAT_KEY)
    known = (seats.electors > 0) | seats.index.isin(history[history.votes > 0].set_index(SEAT_KEY).index)
    if known.all() or len(seats) == 1:
        return []
    where = ", ".join(f"{state} ({count})" for state, count in (~known).groupby("state").sum().items() if count)
    return [f"Some seats have neither electors nor a previous result, so are taken to be of the usual size: {where}."]


def _independents_as_parties(rows: pd.DataFrame) -> pd.DataFrame:
    """In a nationwide count an independent stands everywhere, and swings everywhere as a party does."""
    return rows.assign(party=rows.party.mask(rows.party == INDEPENDENT, independents_apart(rows)))


def with_independents_restored(simulation: Simulation) -> Simulation:
    party = simulation.candidates.party
    restored = party.mask(party.str.startswith(f"{INDEPENDENT}\n"), INDEPENDENT)
    return replace(simulation, candidates=simulation.candidates.assign(party=restored))
