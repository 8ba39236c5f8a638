"""The prior: strength = exp(expectation + shared effects) x own effect. A share is a strength over its seat's total."""

from dataclasses import dataclass

import numpy as np

from forecasting.stats.pooled.constants import Constants, combine
from forecasting.stats.pooled.effects import blocks, effects, fringe
from forecasting.stats.pooled.expectation import expectation
from forecasting.stats.pooled.own import OwnEffect, own_effect, own_terms
from forecasting.stats.pooled.state_arrays import StateArrays
from forecasting.stats.pooled.traits import traits


@dataclass(frozen=True)
class Prior:
    mean: np.ndarray  # log strength, by candidate
    own: OwnEffect
    loadings: np.ndarray  # [candidates, effects], each effect standard normal
    rough: np.ndarray  # shares at the survey's party totals
    fringe: np.ndarray  # near 1 for the also-rans


def prior(state: StateArrays, votes: np.ndarray, constants: Constants) -> Prior:
    """`votes` are the survey's effective counts. They shape the prior within each party, but leave its total open."""
    known = traits(state)
    expected = expectation(state, known, votes, constants)
    own = {part: combine(terms, constants.own[part]) for part, terms in own_terms(known, expected.rough).items()}
    loadings = effects(blocks(state, expected), expected.rough).scaled(known.climate, constants)
    return Prior(expected.mean, own_effect(own, expected.rough), loadings, expected.rough, fringe(state, expected))
