"""What the ballots of seats with too few of their own say about their state."""

import numpy as np
import pandas as pd

from forecasting.stats.pooled.constants import fitted
from forecasting.stats.pooled.contest import Contest
from forecasting.stats.pooled.direct import Direct, direct, plain_votes
from forecasting.stats.pooled.expectation import expectation
from forecasting.stats.pooled.sample import Sample, samples
from forecasting.stats.pooled.traits import traits
from forecasting.stats.small_samples import lent
from surveys.stats.items import FEWEST


def lent_votes(
    contests: list[Contest],
    own: list[Sample],
    candidates: pd.DataFrame,
    ballots: pd.DataFrame,
    booth_history: pd.DataFrame,
    recall: str,
) -> list[np.ndarray]:
    """For each contest, the effective votes that each candidate gets from the lent `ballots`."""
    votes = [np.zeros(len(contest.rows)) for contest in contests]
    for _, alike in ballots.groupby("source"):
        if (thin := alike[lent(alike)]).empty:
            continue
        sizes = alike.groupby(["state", "seat"]).size()
        lending = samples(contests, candidates, thin, booth_history, recall)
        for contest, kept, sample, total in zip(contests, own, lending, votes, strict=True):
            if len(sample.seat):
                own_votes = plain_votes(contest, kept)
                rough = expectation(contest, traits(contest), own_votes, fitted()).rough
                in_seats = sizes[contest.state].reindex(contest.seats, fill_value=0).to_numpy()
                given = direct(contest, sample, rough)
                discount = _discount(given.votes.sum(), sample.ballots.sum(), own_votes.sum())
                total += discount * _spread(contest, given, in_seats, rough)
    return votes


def _discount(votes: float, ballots: int, own_votes: float) -> float:
    """The factor that keeps each lent ballot within a thirtieth of the state's effective votes.

    A lone ballot is not discounted for clustering, so it could otherwise outweigh several from a full booth.
    """
    return 1 if ballots >= FEWEST else min(1, own_votes / (FEWEST - ballots) / (votes / ballots))


def _spread(contest: Contest, thin: Direct, ballots: np.ndarray, rough: np.ndarray) -> np.ndarray:
    """Share the lent votes among all surveyed seats, in proportion to their `ballots`, keeping only party totals.

    With N lent votes, n ballots in a seat, and a party that got O of the N where `rough` expected E, its candidate gets

        n (N rough / (all the state's ballots) + (O - E) / (the ballots of the seats that the party contests))

    The last term is left out for independents, and for parties whose seats have fewer than 30 ballots.
    """
    expected = contest.seat_sum(thin.votes)[contest.seat] * contest.shares(rough * thin.tilt)
    reach = ballots @ contest.stands
    surprise = contest.party_sum(thin.votes - expected) / np.maximum(reach, 1)
    surprise *= (reach >= FEWEST) & ~contest.independent
    return (ballots[contest.seat] * (thin.votes.sum() * rough / ballots.sum() + surprise[contest.party])).clip(min=0)


def with_votes(contest: Contest, own: Direct, votes: np.ndarray) -> Direct:
    """Add votes that have no tilt."""
    before, added = (contest.seat_sum(each)[contest.seat] for each in (own.votes, votes))
    diluted = np.divide(added, before + added, out=np.zeros(len(votes)), where=added > 0)
    return Direct(own.votes + votes, own.tilt + diluted * (1 - own.tilt))
