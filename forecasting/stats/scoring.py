"""A run against the result."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

import pandas as pd

from elections.stats.layouts import INDEPENDENT, NOTA, SEAT_KEY
from forecasting.stats.records import Accuracy, Actual, CandidateFigures, Summary, Won
from foundation.tables.layout import plain
from foundation.tables.reading import refuse

Record = dict[str, Any]
MAIN_PARTY = 0.04  # of the house
ALL_BUT_DECLARED = 0.99


def winners(results: pd.DataFrame) -> list[Record]:
    """The winner of each seat that has votes, or only one candidate. A `serial` column tells namesakes apart."""
    able = results[results.party != NOTA]
    by_seat = able.groupby(SEAT_KEY).votes
    first = able[(able.votes == by_seat.transform("max")) & ((able.votes > 0) | (by_seat.transform("size") == 1))]
    refuse(
        first, first.duplicated(SEAT_KEY), "votes", "two candidates tie for this seat. Give the winner one vote more"
    )
    kept = first[[column for column in (*SEAT_KEY, "party", "candidate", "serial") if column in first]]
    return kept.astype(object).where(kept.notna(), None).to_dict("records")


def score(
    summary: Summary,
    candidates: list[CandidateFigures],
    declared: list[Record],
    cancelled: Collection[tuple[str, str]] = (),
) -> tuple[Accuracy, Actual] | None:
    """A run's figures over the declared seats, and who really won them. None if it has none of those seats.

    Brier: the squared error of the chances, summed over a seat's candidates and averaged over seats.
    Misplaced: half the summed error in parties' seats, as a share of the seats.
    Covered: how many 90% ranges held, among parties with 4% of the house now or before, once all but 1% is declared.
    A seat whose poll is `cancelled` will never be declared, so it is not waited for.
    """
    standing = defaultdict(list)
    for candidate in candidates:
        standing[candidate.state, candidate.seat].append(candidate)
    declared = [winner for winner in declared if (winner["state"], winner["seat"]) in standing]
    if not declared or summary.house != len(standing):
        return None
    brier, called, expected, won = 0.0, 0, defaultdict[str, float](float), []
    for winner in declared:
        rivals = standing[winner["state"], winner["seat"]]
        found = _find(winner, rivals)
        brier += sum((each.win - (each is found)) ** 2 for each in rivals) + (found is None)
        called += max(rivals, key=lambda each: each.win) is found
        for each in rivals:
            expected[each.party] += each.win
        party = found.party if found else winner["party"]
        won.append(Won(winner["state"], winner["seat"], party, (found and found.alliance) or party))
    parties = Counter(each.party for each in won)
    complete = len(declared) >= ALL_BUT_DECLARED * len(standing.keys() - cancelled)
    ranges = {each.name: (each.low, each.high) for each in summary.parties}
    previous = {each.name: each.previous or 0 for each in summary.parties}
    main = [
        (*ranges.get(party, (0, 0)), parties[party])
        for party in {*ranges, *parties}
        if max(parties[party], previous.get(party, 0)) >= MAIN_PARTY * summary.house
    ]
    figures = Accuracy(
        declared=len(declared),
        complete=complete,
        brier=brier / len(declared),
        called=called / len(declared),
        misplaced=sum(abs(expected[party] - parties[party]) for party in {*expected, *parties}) / 2 / len(declared),
        covered=sum(low <= seats <= high for low, high, seats in main) if complete else 0,
        ranges=len(main) if complete else 0,
    )
    return figures, Actual(dict(parties), dict(Counter(each.side for each in won)), won)


def _find(winner: Record, rivals: list[CandidateFigures]) -> CandidateFigures | None:
    """The winner's line on the ballot: by party where that is enough, or else by serial or by name."""
    same = [each for each in rivals if plain(each.party) == plain(winner["party"])]
    name = plain(winner.get("candidate") or "")
    if len(same) == 1 and (winner["party"] != INDEPENDENT or not name or not same[0].candidate):
        return same[0]
    by_serial = [each for each in same if each.serial == winner.get("serial")]
    by_name = [each for each in same or rivals if name and plain(each.candidate) == name]
    return next(iter(by_serial + by_name), None)
