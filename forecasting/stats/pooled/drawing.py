"""Simulated elections from the posterior."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from forecasting.stats.pooled.contest import Contest
from forecasting.stats.pooled.posterior import Posterior

HOPELESS = 0.003
NOTICEABLE = 0.06  # a share worth simulating for the sake of vote totals, even with no chance of winning


@dataclass(frozen=True)
class Draws:
    chosen: np.ndarray  # the candidates simulated, as positions in their contest
    strengths: np.ndarray  # [chosen, draws] on the log scale
    others: np.ndarray  # by candidate: the fixed strength of those left out, 0 for the chosen


def mirrored_normals(count: int, draws: int, rng: np.random.Generator) -> np.ndarray:
    """[count, draws / 2]: each column serves two draws, once with each sign, which halves both work and noise."""
    return rng.standard_normal((count, (draws + 1) // 2), np.float32)


def draw(
    contest: Contest, posterior: Posterior, national: np.ndarray, draws: int, own_scale: float, rng: np.random.Generator
) -> Draws:
    """`national` are the mirrored normals that every state shares."""
    usual = np.exp(posterior.centre) * posterior.own.average(posterior.own.mean)
    chosen = _contenders(contest, posterior, usual)
    own = posterior.own.quantiles(chosen)
    middle = np.log(usual[chosen, None]) - posterior.centre[chosen, None]
    values = posterior.centre[chosen, None] + middle + own_scale * (own - middle)

    local = posterior.local[chosen]
    if local.shape[1] > len(local):  # the same covariance from fewer random numbers
        local = np.linalg.cholesky(local @ local.T + 1e-9 * np.eye(len(local)))
    shared = local.astype(np.float32) @ mirrored_normals(local.shape[1], draws, rng)
    shared += posterior.national[chosen].astype(np.float32) @ national
    strengths = np.empty((len(chosen), draws), np.float32)
    picks = np.frombuffer(rng.bytes(strengths.size), np.uint8).reshape(strengths.shape)
    for row, quantiles, pick in zip(strengths, values.astype(np.float32), picks, strict=True):
        quantiles.take(pick, out=row, mode="wrap")
    strengths[:, 0::2] += shared
    strengths[:, 1::2] -= shared[:, : draws // 2]
    usual[chosen] = 0
    return Draws(chosen, strengths, usual)


def _contenders(contest: Contest, posterior: Posterior, usual: np.ndarray) -> np.ndarray:
    """Those with some chance of passing the favourite, and the two strongest people in each seat whatever happens."""
    own = posterior.own
    shared_variance = (posterior.local**2).sum(axis=1) + (posterior.national**2).sum(axis=1)
    favourite = np.maximum.reduceat(usual, contest.starts)[contest.seat]
    needed = np.cbrt(favourite / (np.exp(posterior.centre) * own.mean))
    variance = 1 / own.shape + needed**2 * (shared_variance + 0.08)
    chance = own.average(ndtr((1 - 1 / (9 * own.shape) - needed) / np.sqrt(variance / 9)))
    person = (contest.organised | contest.independent)[contest.party]
    order = np.lexsort((-usual, ~person, contest.seat))
    leading = order[np.arange(len(order)) - contest.starts[contest.seat] < 2]
    return np.union1d(np.flatnonzero((person & (chance > HOPELESS)) | (contest.shares(usual) > NOTICEABLE)), leading)


def shares(contest: Contest, draws: Draws) -> np.ndarray:
    """Turn the strengths into shares, in place. Returns every candidate's expected share."""
    strengths = np.exp(draws.strengths, out=draws.strengths)
    bounds = contest.seat[draws.chosen].searchsorted(np.arange(len(contest.seats) + 1))
    per_strength = np.empty(len(contest.seats))
    for seat, others in enumerate(contest.seat_sum(draws.others).tolist()):
        rows = strengths[bounds[seat] : bounds[seat + 1]]
        total = rows.sum(axis=0) + others
        rows /= total
        per_strength[seat] = (1 / total).mean()
    expected = draws.others * per_strength[contest.seat]
    expected[draws.chosen] = strengths.mean(axis=1)
    return contest.shares(expected)
