"""The effects that cross state borders, so that a state with few interviews or none borrows from the rest."""

import numpy as np
import pandas as pd

from forecasting.stats.pooled.contest import Contest
from forecasting.stats.pooled.prior import Prior

NATIONAL_PARTIES = 16
PARTY_SD = 0.2
ALLIANCE_SD = 0.15
SLOPE_SD = 0.1
SITTING_SD = 0.05


def national_loadings(contests: list[Contest], priors: list[Prior]) -> list[np.ndarray]:
    """By state, [candidates, effects]: a swing for each large party and one for it with its allies."""
    votes = pd.concat([pd.Series(c.party_sum(p.rough), c.parties) for c, p in zip(contests, priors, strict=True)])
    largest = votes.groupby(level=0).sum().nlargest(NATIONAL_PARTIES).index
    loadings = []
    for contest in contests:
        position = contest.parties.get_indexer(largest)
        members = contest.party[:, None] == position
        camps = (contest.bloc[contest.party][:, None] == contest.bloc[position]) & (position >= 0)
        loadings.append(np.column_stack([PARTY_SD * members, ALLIANCE_SD * camps, SITTING_SD * contest.past_win]))
    return loadings
