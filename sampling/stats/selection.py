"""Systematic selection with probability proportional to size, with a reserve and room to top up."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sampling.stats.lottery import Lottery


@dataclass(frozen=True)
class Selection:
    """Positions in the frame, in the order in which they come into use; the first `used` are the sample."""

    units: np.ndarray
    used: int
    probabilities: np.ndarray
    """Of every unit in the frame: its chance of being among the first `used`."""

    @property
    def sample(self) -> np.ndarray:
        return self.units[: self.used]


def inclusion_probabilities(sizes: ArrayLike, count: int) -> np.ndarray:
    """count * size / total size. A unit that would exceed 1 is taken with certainty, and the others share the rest."""
    sizes = np.asarray(sizes, dtype=float)
    if count >= np.count_nonzero(sizes):
        return (sizes > 0).astype(float)
    certain = np.zeros(len(sizes), dtype=bool)
    while True:
        shares = (count - certain.sum()) * sizes / sizes[~certain].sum()
        newly_certain = (shares >= 1) & ~certain
        if not newly_certain.any():
            return np.where(certain, 1.0, shares)
        certain |= newly_certain


def systematic(probabilities: np.ndarray, start: float) -> np.ndarray:
    """Madow's method: lay the probabilities end to end, and take the units at start, start + 1, start + 2..."""
    certain = np.flatnonzero(probabilities >= 1)
    others = np.flatnonzero((probabilities > 0) & (probabilities < 1))
    if not len(others):
        return certain
    ends = np.cumsum(probabilities[others])
    points = start + np.arange(round(ends[-1]))
    # The last end is left out, so that rounding cannot put the last point beyond it.
    return np.sort(np.concatenate([certain, others[np.searchsorted(ends[:-1], points, side="right")]]))


def select(sizes: ArrayLike, count: int, lottery: Lottery, *, reserve: int = 0, added: int = 0) -> Selection:
    """Draw `count` units and a `reserve`, then bring `added` more into use without disturbing the first.

    A pool of count + reserve is drawn with probabilities P, and the sample from the pool with p / P, where p are the
    probabilities for `count`. The reserve follows in random order, then the rest of the frame in random order. So a
    unit's chance of being among the first m is exact, and linear in m between (count, p), (count + reserve, P) and
    (the whole frame, 1). Units of size zero are never drawn.
    """
    sizes = np.asarray(sizes, dtype=float)
    available = int(np.count_nonzero(sizes))
    used, pooled, count = (min(number, available) for number in (count + added, count + reserve, count))
    in_sample, in_pool = inclusion_probabilities(sizes, count), inclusion_probabilities(sizes, pooled)
    pool = systematic(in_pool, lottery.uniform("pool"))
    sample = pool[systematic(in_sample[pool] / in_pool[pool], lottery.uniform("sample"))].tolist()
    units = sample + lottery.shuffled(set(pool.tolist()) - set(sample))
    if used <= pooled:
        probabilities = in_sample + (in_pool - in_sample) * (used - count) / max(pooled - count, 1)
    else:
        units += lottery.shuffled(set(np.flatnonzero(sizes).tolist()) - set(units))[: used - pooled]
        probabilities = in_pool + ((sizes > 0) - in_pool) * (used - pooled) / (available - pooled)
    return Selection(np.array(units, dtype=int), used, probabilities)
