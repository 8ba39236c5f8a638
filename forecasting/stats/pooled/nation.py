"""What crosses state borders: swings and trends, by which states borrow from each other, and the survey's lean."""

from dataclasses import replace

import numpy as np
import pandas as pd

from elections.stats.rules import SeatRule
from forecasting.stats.pooled.options import Pooled
from forecasting.stats.pooled.posterior import Posterior
from forecasting.stats.pooled.prior import Prior
from forecasting.stats.pooled.state_arrays import StateArrays

NATIONAL_PARTIES = 16
LEANING_PARTIES = 40
PARTY_SD = 0.25
ALLIANCE_SD = 0.15
FRINGE_SD = 0.6
SLOPE_SD = 0.15
PERSONAL_SD = 0.1
SMALLEST_LEANING = 0.02  # a smaller party leans, in log-odds, as one of this share does


def ranked_parties(states: list[StateArrays], priors: list[Prior]) -> pd.Index:
    """Every party, the largest first."""
    votes = np.concatenate([state.party_sum(each.rough) for state, each in zip(states, priors, strict=True)])
    totals = pd.Series(votes).groupby(np.concatenate([state.parties for state in states]), sort=False).sum()
    return totals.sort_values(ascending=False, kind="stable").index.astype(object)


def national_loadings(state: StateArrays, prior: Prior, parties: pd.Index) -> np.ndarray:
    """[candidates, effects]: a swing for each large party, one for it with its allies, and this election's trends.

    The trends are how the also-rans fare, how far strongholds persist, and how much it helps to be known in the seat.
    """
    position = state.parties.get_indexer(parties[:NATIONAL_PARTIES])
    members = state.party[:, None] == position
    camps = (state.bloc[state.party][:, None] == state.bloc[position]) & (position >= 0)
    serious = np.minimum(state.party_mean(prior.rough) / 0.2, 1) * state.organised[state.party]
    trends = [
        SLOPE_SD * np.log(prior.rough + 0.01),
        PERSONAL_SD * (state.past_party == state.party),
        PERSONAL_SD * (state.past_party >= 0),
        PERSONAL_SD * state.past_win,
    ]
    centred = [serious * (trend - state.party_mean(trend)) for trend in trends]
    return np.column_stack([PARTY_SD * members, ALLIANCE_SD * camps, FRINGE_SD * prior.fringe, *centred])


def leaning(state: StateArrays, posterior: Posterior, parties: pd.Index, options: Pooled, rule: SeatRule) -> Posterior:
    """Add the error that all of a party's interviews share, which no number of them can reveal.

    Where small parties win seats, their lean matters too. In log-odds it is then √(0.5 / share) times that of a party
    on 50%, which is how the poll models scale the error that all polls share.
    """
    position = state.parties.get_indexer(parties[:LEANING_PARTIES])
    leader = state.bloc[state.party]
    # Allies court the same voters, so half of a junior ally's lean is its leader's.
    members = 1.0 * (state.party[:, None] == position) + (leader[:, None] == position)
    members /= np.sqrt((members**2).sum(axis=1, keepdims=True)).clip(min=1)
    if not rule.leader_takes_all:
        share = state.party_mean(state.shares(posterior.strengths()))
        members *= np.sqrt(0.5 / share.clip(SMALLEST_LEANING, 0.5))[:, None]
    return replace(
        posterior,
        local=np.hstack([posterior.local, options.state_lean * members[:, members.any(axis=0)]]),
        national=np.hstack([posterior.national, options.national_lean * members]),
    )
