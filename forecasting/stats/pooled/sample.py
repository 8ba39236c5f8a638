"""One state's ballots, booth by booth, beside how each booth voted last time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from elections.stats.layouts import SEAT_KEY
from forecasting.stats.pooled.state_arrays import StateArrays

BOOTH = [*SEAT_KEY, "booth"]


@dataclass(frozen=True)
class Sample:
    """A cell is one candidate in one sampled booth. A booth's cells are adjacent."""

    # by booth
    seat: np.ndarray
    weight: np.ndarray
    ballots: np.ndarray
    effective: np.ndarray  # Kish's count: as many equally weighted ballots would be as precise
    previous: np.ndarray  # [booths, parties] shares, all 0 if unknown
    recalled: np.ndarray  # the same, as those interviewed remember their own votes
    # by cell
    booth: np.ndarray
    candidate: np.ndarray
    share: np.ndarray

    @cached_property
    def linked(self) -> np.ndarray:
        return self.previous.sum(axis=1) > 0

    def booth_sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, np.flatnonzero(np.diff(self.booth, prepend=-1)))


def samples(
    states: list[StateArrays], candidates: pd.DataFrame, ballots: pd.DataFrame, booth_history: pd.DataFrame, recall: str
) -> list[Sample]:
    """A sample for each state, empty where there are no ballots. `recall` names the column of recalled parties."""
    ballots = ballots.assign(recalled=ballots.get(recall, ""))
    marks = candidates[[*SEAT_KEY, "serial"]].assign(row=candidates.index)
    ballots = ballots.loc[ballots.weight > 0, [*BOOTH, "serial", "weight", "recalled"]].merge(marks)
    ballots["place"] = ballots.groupby(BOOTH, sort=False).ngroup()
    past = ballots.drop_duplicates("place")[[*BOOTH, "place"]].merge(booth_history[booth_history.votes > 0], on=BOOTH)
    cast, recorded = ballots.groupby("state").indices, past.groupby("state").indices
    ballots, past = ballots[["place", "row", "weight", "recalled"]], past[["place", "party", "votes"]]
    return [_sample(s, ballots.take(cast.get(s.name, [])), past.take(recorded.get(s.name, []))) for s in states]


def _sample(state: StateArrays, ballots: pd.DataFrame, past: pd.DataFrame) -> Sample:
    places, first, booth = np.unique(ballots.place.to_numpy(), return_index=True, return_inverse=True)
    chosen, weights = state.rows.searchsorted(ballots.row.to_numpy()), ballots.weight.to_numpy(float)
    seat = state.seat[chosen[first]]
    cells = np.bincount(state.seat)[seat]
    offset = np.cumsum(cells) - cells - state.starts[seat]
    cell_booth = np.repeat(np.arange(len(places)), cells)
    weight = np.bincount(booth, weights)

    def party_shares(booths: np.ndarray, parties: pd.Series, votes: np.ndarray) -> np.ndarray:
        party = state.parties.get_indexer(pd.Index(parties, object))
        counts = np.zeros((len(places), len(state.parties) + 1))  # the last column takes unknown labels
        np.add.at(counts, (booths, party), votes)
        return counts[:, :-1] / np.maximum(counts[:, :-1].sum(axis=1, keepdims=True), 1e-12)

    return Sample(
        seat=seat,
        weight=weight,
        ballots=np.bincount(booth),
        effective=weight**2 / np.bincount(booth, weights**2),
        previous=party_shares(places.searchsorted(past.place.to_numpy()), past.party, past.votes.to_numpy(float)),
        recalled=party_shares(booth, ballots.recalled, weights),
        booth=cell_booth,
        candidate=np.arange(len(cell_booth)) - offset[cell_booth],
        share=np.bincount(offset[booth] + chosen, weights, len(cell_booth)) / weight[cell_booth],
    )
