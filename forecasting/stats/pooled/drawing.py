"""Simulated elections from the posterior."""

from dataclasses import dataclass

import numpy as np

from forecasting.stats.pooled.contest import Contest
from forecasting.stats.pooled.own import QUANTILES
from forecasting.stats.pooled.posterior import Posterior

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
    middle = posterior.own.mean(axis=1, keepdims=True)
    values = posterior.centre[:, None] + middle + own_scale * (posterior.own - middle)
    values -= np.maximum.reduceat(values[:, QUANTILES // 2], contest.starts)[contest.seat, None]
    usual = np.exp(values.clip(max=0)).mean(axis=1)
    chosen = _contenders(contest, posterior, values, usual)

    local = posterior.local[chosen]
    if local.shape[1] > len(local):  # the same covariance from fewer random numbers
        local = np.linalg.cholesky(local @ local.T + 1e-9 * np.eye(len(local)))
    shared = local.astype(np.float32) @ mirrored_normals(local.shape[1], draws, rng)
    shared += posterior.national[chosen].astype(np.float32) @ national
    strengths = np.empty((len(chosen), draws), np.float32)
    picks = np.frombuffer(rng.bytes(strengths.size), np.uint8).reshape(strengths.shape)
    for row, quantiles, pick in zip(strengths, values[chosen].astype(np.float32), picks, strict=True):
        quantiles.take(pick, out=row, mode="wrap")
    strengths[:, 0::2] += shared
    strengths[:, 1::2] -= shared[:, : draws // 2]
    usual[chosen] = 0
    return Draws(chosen, strengths, usual)


def _contenders(contest: Contest, posterior: Posterior, values: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Those who would win on a very good day, and the two strongest people in each seat whatever happens."""
    shared_variance = (posterior.local**2).sum(axis=1) + (posterior.national**2).sum(axis=1)
    median = values[:, QUANTILES // 2]
    best = median + np.sqrt((values[:, -2] - median) ** 2 + 6 * shared_variance)
    person = (contest.organised | contest.independent)[contest.party]
    order = np.lexsort((-usual, ~person, contest.seat))
    leading = order[np.arange(len(order)) - contest.starts[contest.seat] < 2]
    return np.union1d(np.flatnonzero((person & (best > -0.2)) | (contest.shares(usual) > NOTICEABLE)), leading)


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
