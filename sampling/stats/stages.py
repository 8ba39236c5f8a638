"""The stages of a draw above people: seats in a state, then segments or booths in a seat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sampling.stats.lottery import Lottery
from sampling.stats.ordering import by_place_and_vote, past_lead, serpentine
from sampling.stats.selection import select


class Drawn(NamedTuple):
    """A unit's position in the frame, and its probability given the stage above. A unit not `in_use` is in reserve."""

    position: int
    probability: float
    in_use: bool


def sizes(electors: ArrayLike) -> np.ndarray:
    """A unit whose electors are blank or zero gets the median of the others, so that nobody is out of reach."""
    electors = np.asarray(electors, dtype=float)
    known = electors > 0
    return electors if known.all() else np.where(known, electors, np.median(electors[known]) if known.any() else 1)


def draw_seats(
    electors: ArrayLike, regions: Sequence[str], votes: np.ndarray, count: int, lottery: Lottery, added: int = 0
) -> list[Drawn]:
    """Spread over regions and, within them, over the past vote (`votes` has a column for each party)."""
    order = serpentine(np.unique(regions, return_inverse=True)[1], past_lead(votes))
    return _draw(sizes(electors), order, count, lottery.within("seats"), reserve=0, added=added)


def draw_segments(electors: ArrayLike, count: int, lottery: Lottery) -> list[Drawn]:
    """Spread over the segments' numbers, which run from place to place."""
    size = sizes(electors)
    return _draw(size, np.arange(len(size)), count, lottery.within("segments"), reserve=0, added=0)


def draw_booths(electors: ArrayLike, votes: np.ndarray, count: int, lottery: Lottery, added: int = 0) -> list[Drawn]:
    """Spread over place and past vote, with as many again in reserve.

    A pool of twice the sample makes the sample every second booth of it, and so exactly systematic.
    """
    order = by_place_and_vote(votes, count)
    return _draw(sizes(electors), order, count, lottery.within("booths"), reserve=count, added=added)


def _draw(size: np.ndarray, order: np.ndarray, count: int, lottery: Lottery, reserve: int, added: int) -> list[Drawn]:
    selection = select(size[order], count, lottery, reserve=reserve, added=added)
    units = zip(order[selection.units].tolist(), selection.probabilities[selection.units].tolist(), strict=True)
    return [Drawn(position, probability, rank < selection.used) for rank, (position, probability) in enumerate(units)]
