"""What the ballots of seats with too few of their own say about their state."""

import numpy as np
import pandas as pd

from forecasting.stats.pooled.constants import fitted
from forecasting.stats.pooled.direct import Direct, direct, plain_votes
from forecasting.stats.pooled.expectation import expectation
from forecasting.stats.pooled.sample import Sample, samples
from forecasting.stats.pooled.state_arrays import StateArrays
from forecasting.stats.pooled.traits import traits
from forecasting.stats.small_samples import lent
from surveys.stats.items import FEWEST


def lent_votes(
    states: list[StateArrays],
    own: list[Sample],
    candidates: pd.DataFrame,
    ballots: pd.DataFrame,
    booth_history: pd.DataFrame,
    recall: str,
) -> list[np.ndarray]:
    """For each state, the effective votes that each candidate gets from the lent `ballots`."""
    votes = [np.zeros(len(state.rows)) for state in states]
    for _, alike in ballots.groupby("source"):
        if (thin := alike[lent(alike)]).empty:
            continue
        sizes = alike.groupby(["state", "seat"]).size()
        lending = samples(states, candidates, thin, booth_history, recall)
        for state, kept, sample, total in zip(states, own, lending, votes, strict=True):
            if len(sample.seat):
                own_votes = plain_votes(state, kept)
                rough = expectation(state, traits(state), own_votes, fitted()).rough
                in_seats = sizes[state.name].reindex(state.seats, fill_value=0).to_numpy()
                given = direct(state, sample, rough)
                discount = _discount(given.votes.sum(), sample.ballots.sum(), own_votes.sum())
                total += discount * _spread(state, given, in_seats, rough)
    return votes


def _discount(votes: float, ballots: int, own_votes: float) -> float:
    """The factor that keeps each lent ballot within a thirtieth of the state's effective votes.

    A lone ballot is not discounted for clustering, so it could otherwise outweigh several from a full booth.
    """
    return 1 if ballots >= FEWEST else min(1, own_votes / (FEWEST - ballots) / (votes / ballots))


def _spread(state: StateArrays, thin: Direct, ballots: np.ndarray, rough: np.ndarray) -> np.ndarray:
    """Share the lent votes among all surveyed seats, in proportion to their `ballots`, keeping only party totals.

    With N lent votes, n ballots in a seat, and a party that got O of the N where `rough` expected E, its candidate gets

        n (N rough / (all the state's ballots) + (O - E) / (the ballots of the seats that the party contests))

    The last term is left out for independents, and for parties whose seats have fewer than 30 ballots.
    """
    expected = state.seat_sum(thin.votes)[state.seat] * state.shares(rough * thin.tilt)
    reach = ballots @ state.stands
    surprise = state.party_sum(thin.votes - expected) / np.maximum(reach, 1)
    surprise *= (reach >= FEWEST) & ~state.independent
    return (ballots[state.seat] * (thin.votes.sum() * rough / ballots.sum() + surprise[state.party])).clip(min=0)


def with_votes(state: StateArrays, own: Direct, votes: np.ndarray) -> Direct:
    """Add votes that have no tilt."""
    before, added = (state.seat_sum(each)[state.seat] for each in (own.votes, votes))
    diluted = np.divide(added, before + added, out=np.zeros(len(votes)), where=added > 0)
    return Direct(own.votes + votes, own.tilt + diluted * (1 - own.tilt))
