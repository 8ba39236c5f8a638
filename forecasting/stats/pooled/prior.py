"""The prior: log strength = inheritance + shared effects + the candidate's own effect. Shares are strengths' shares."""

from dataclasses import dataclass

import numpy as np

from forecasting.stats.pooled.constants import Constants, combine
from forecasting.stats.pooled.contest import Contest
from forecasting.stats.pooled.effects import state_effects
from forecasting.stats.pooled.own import OwnEffect, own_effect
from forecasting.stats.pooled.traits import Terms, Traits, traits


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
    mean = np.log(combine(known.sources, constants.sources)) + combine(known.lifts, constants.lifts)
    inherited = contest.shares(np.exp(mean))
    rough = rough_shares(contest, inherited, votes)
    effects = state_effects(contest, inherited, rough)
    own = {part: combine(terms, constants.own[part]) for part, terms in own_terms(known, rough).items()}
    loadings = effects.loadings * np.array([constants.effects[kind] for kind in effects.kinds])
    return Prior(mean, own_effect(own, rough), loadings, effects.kinds, rough)


def rough_shares(contest: Contest, inherited: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Scale each party until its total is near the survey's, as if it also had three votes that agreed with history."""
    ballots, seen = contest.seat_sum(votes)[contest.seat], contest.party_sum(votes)
    factor = np.ones(len(seen))
    for _ in range(8):
        shares = contest.shares(inherited * factor[contest.party])
        factor = (seen + 3) / (contest.party_sum(ballots * shares) / factor + 3)
    return contest.shares(inherited * factor[contest.party])


def own_terms(known: Traits, rough: np.ndarray) -> dict[str, Terms]:
    """What each part of the own effect's distribution depends on."""
    size = np.log(rough / 0.3)
    basic = {"any": np.ones(len(rough)), "share": size}
    return {
        "spread": known.doubts | basic | {"fringe": np.minimum(size + 2, 0)},
        "erratic": basic,
        "erratic spread": basic,
        "breakthrough": known.chances | basic,
        "breakthrough size": basic | {"vacancy": known.chances["vacancy"]},
        "breakthrough spread": basic,
    }
