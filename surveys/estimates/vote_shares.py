"""A wave's own estimate of the vote, for use as a poll."""

import numpy as np
import pandas as pd

from surveys.estimates.respondents import prepare
from surveys.models import Snapshot
from surveys.stats.estimators import shares
from surveys.stats.items import FEWEST, ballots, categorical

COLUMNS = ["area", "party", "share", "effective_n"]


def vote_shares(snapshot: Snapshot) -> pd.DataFrame:
    """Weighted shares in each state and, as the area "", in all. An area with too few ballots is left out."""
    found = prepare(snapshot)
    vote = ballots("vote", "Vote", found.people["party"].where(found.voting > 0, ""))
    if not vote.answers:
        return pd.DataFrame(columns=COLUMNS)
    states = categorical("state", "State", found.people["state"])
    variance, rows = found.linearised(voters=True), []
    for areas, groups in ((("",), np.zeros_like(states.codes)), (states.answers, states.codes)):
        estimates = shares(variance, vote.codes, groups, (len(areas), len(vote.answers)))
        for area, values, people, size in zip(
            areas, estimates.values, estimates.people[:, 0], estimates.effective_sizes, strict=True
        ):
            if people >= FEWEST:
                rows += [(area, party, share, size) for party, share in zip(vote.answers, values, strict=True) if share]
    return pd.DataFrame(rows, columns=COLUMNS)
