"""The prior: log strength = inheritance + shared effects + the candidate's own effect. Shares are strengths' shares."""

from dataclasses import dataclass

import numpy as np

from forecasting.stats.pooled.constants import Constants, combine
from forecasting.stats.pooled.contest import Contest
from forecasting.stats.pooled.effects import state_effects
from forecasting.stats.pooled.expectation import expectation
from forecasting.stats.pooled.traits import Terms, Traits, traits
from forecasting.stats.pooled.own import OwnEffect, own_effect



@dataclass(frozen=True)
class Prior:
    mean: np.ndarray  # log strength, by candidate
    own: OwnEffect
    loadings: np.ndarray  # [candidates, effects], each effect standard normal
    kinds: np.ndarray
    rough: np.ndarray  # shares at the survey's party totals


def prior(contest: Contest, votes: np.ndarray, constants: Constants) -> Prior:
    """`votes` are the survey's effective counts. They set only how far each candidate can move, not which way."""
    known = traits(contest)
    expected = expectation(contest, known, votes, constants)
    mean, rough = expected.mean, expected.rough
    effects = state_effects(contest, expected)
    own = {part: combine(terms, constants.own[part]) for part, terms in own_terms(known, rough).items()}
    loadings = effects.scaled(constants.effects, float(combine(known.climate, constants.climate)))
    return Prior(mean, own_effect(own, rough), loadings, effects.kinds, rough)


def own_terms(known: Traits, rough: np.ndarray) -> dict[str, Terms]:
    """What each part of the own effect's distribution depends on."""
    size = np.log(rough / 0.3)
    basic = {"any": np.ones(len(rough)), "share": size}
    climate = {name: value * basic["any"] for name, value in known.climate.items()}
    return {
        "spread": known.doubts | basic | climate | {"fringe": np.minimum(size + 2, 0)},
        "erratic": basic,
        "erratic spread": basic,
        "breakthrough": known.chances | basic | climate,
        "breakthrough size": basic | {"vacancy": known.chances["vacancy"]},
        "breakthrough spread": basic,
    }
