"""The pooled model from end to end."""

import numpy as np
import pandas as pd

from forecasting.stats.evidence import Evidence
from forecasting.stats.pooled.calibration import calibrated
from forecasting.stats.pooled.constants import fitted
from forecasting.stats.pooled.direct import direct, plain_votes
from forecasting.stats.pooled.drawing import draw
from forecasting.stats.pooled.lending import lent_votes, with_votes
from forecasting.stats.pooled.nation import leaning, national_loadings, ranked_parties
from forecasting.stats.pooled.options import Pooled
from forecasting.stats.pooled.polled import heed_polls
from forecasting.stats.pooled.posterior import posteriors
from forecasting.stats.pooled.prior import prior
from forecasting.stats.pooled.sample import samples
from forecasting.stats.pooled.state_arrays import state_arrays
from forecasting.stats.simulation import Simulation
from forecasting.stats.small_samples import lent


def simulate(evidence: Evidence, options: Pooled, draws: int, rng: np.random.Generator) -> Simulation:
    """Gives each candidate an expected `share`, and `own_weight`: how far its seat rests on its own interviews."""
    by_state = np.argsort(pd.factorize(evidence.candidates.state)[0], kind="stable")
    candidates = evidence.candidates.take(by_state).reset_index(drop=True)
    states = state_arrays(candidates, evidence.history)
    ballots, booths = evidence.ballots, evidence.booth_history
    sampled = samples(states, candidates, ballots[~lent(ballots)], booths, options.recall)
    borrowed = lent_votes(states, sampled, candidates, ballots, booths, options.recall)
    priors, directs = [], []
    for state, sample, votes in zip(states, sampled, borrowed, strict=True):
        priors.append(prior(state, plain_votes(state, sample) + votes, fitted()))
        directs.append(with_votes(state, direct(state, sample, priors[-1].rough), votes))

    parties = ranked_parties(states, priors)
    national = [national_loadings(state, each, parties) for state, each in zip(states, priors, strict=True)]
    found = posteriors(states, priors, directs, national)
    found = [calibrated(state, each, options) for state, each in zip(states, found, strict=True)]
    found = [leaning(state, each, parties, options, evidence.rule) for state, each in zip(states, found, strict=True)]
    drawn = draw(states, found, not evidence.rule.leader_takes_all, draws, rng)

    notes = []
    if evidence.prior is not None:
        electors = np.concatenate([state.electors[state.seat] for state in states])
        sizes = candidates.turnout.to_numpy() if "turnout" in candidates else electors
        if unused := heed_polls(drawn, candidates, sizes, evidence.prior, rng):
            notes.append(f"These polled shares were not used, as the party is in no contention: {', '.join(unused)}.")
    shares, expected = drawn.shares(out=drawn.log_strengths)
    own_weight = np.bincount(drawn.seat, expected * np.concatenate([each.own_weight for each in found]))[drawn.seat]
    own_weight *= np.concatenate([np.isin(s.seat, each.seat) for s, each in zip(states, sampled, strict=True)])
    return Simulation(candidates.assign(share=expected, own_weight=own_weight), drawn.chosen, shares, tuple(notes))
