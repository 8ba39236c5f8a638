"""The pooled model from end to end."""

from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.stats.evidence import Evidence
from forecasting.stats.pooled import drawing
from forecasting.stats.pooled.constants import fitted
from forecasting.stats.pooled.contest import Contest, contests
from forecasting.stats.pooled.direct import direct, plain_votes
from forecasting.stats.pooled.nation import national_loadings
from forecasting.stats.pooled.options import Pooled
from forecasting.stats.pooled.posterior import Posterior, posteriors
from forecasting.stats.pooled.prior import prior
from forecasting.stats.pooled.sample import samples
from forecasting.stats.simulation import Simulation

OWN_SCALE = 1.0
LEANING_PARTIES = 40


def simulate(evidence: Evidence, options: Pooled, draws: int, rng: np.random.Generator) -> Simulation:
    """Adds to each candidate its expected `share`, and its seat's `interviews` and `own_weight`."""
    candidates = evidence.candidates
    states = contests(candidates, evidence.history)
    sampled = samples(states, candidates, evidence.ballots, evidence.booth_history, options.recall)
    priors = [prior(c, plain_votes(c, s), fitted()) for c, s in zip(states, sampled, strict=True)]
    directs = [direct(c, s, p.rough) for c, s, p in zip(states, sampled, priors, strict=True)]
    found = posteriors(states, priors, directs, national_loadings(states, priors))

    votes = pd.concat([pd.Series(c.party_sum(p.rough), c.parties) for c, p in zip(states, priors, strict=True)])
    largest = votes.groupby(level=0).sum().nlargest(LEANING_PARTIES).index
    found = [_leaning(c, p, largest, options) for c, p in zip(states, found, strict=True)]
    national = drawing.mirrored_normals(found[0].national.shape[1], draws, rng)
    drawn = [drawing.draw(c, p, national, draws, OWN_SCALE, rng) for c, p in zip(states, found, strict=True)]

    share, interviews, own_weight = np.zeros((3, len(candidates)))
    for contest, sample, posterior, each in zip(states, sampled, found, drawn, strict=True):
        share[contest.rows] = drawing.shares(contest, each)
        interviews[contest.rows] = np.bincount(sample.seat, sample.ballots, len(contest.seats))[contest.seat]
        own_weight[contest.rows] = contest.seat_sum(share[contest.rows] * posterior.own_weight)[contest.seat]
    rows = np.concatenate([contest.rows[each.chosen] for contest, each in zip(states, drawn, strict=True)])
    shares = np.concatenate([each.strengths for each in drawn])
    if (np.diff(rows) < 0).any():
        rows, shares = np.sort(rows), shares[rows.argsort()]
    explained = candidates.assign(share=share, interviews=interviews.astype(int), own_weight=own_weight.clip(0, 1))
    return Simulation(explained, rows, shares)


def _leaning(contest: Contest, posterior: Posterior, largest: pd.Index, options: Pooled) -> Posterior:
    """Add the error that all of a party's interviews share, which no amount of them can reveal."""
    members = contest.party[:, None] == contest.parties.get_indexer(largest)
    return replace(
        posterior,
        local=np.hstack([posterior.local, options.state_lean * members[:, members.any(axis=0)]]),
        national=np.hstack([posterior.national, options.national_lean * members]),
    )
