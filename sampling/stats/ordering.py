"""The order of a frame. A systematic sample spreads evenly over whatever its frame is sorted by."""

import numpy as np


def past_lead(votes: np.ndarray) -> np.ndarray:
    """Each unit's lead of the frame's largest party over its second, as a share; 0 where no votes are known."""
    if votes.shape[1] < 2:
        return np.zeros(len(votes))
    first, second = np.argsort(-votes.sum(axis=0), kind="stable")[:2]
    return (votes[:, first] - votes[:, second]) / np.maximum(votes.sum(axis=1), 1)


def serpentine(groups: np.ndarray, lead: np.ndarray) -> np.ndarray:
    """Group by group (numbered from 0), by rising then falling lead in turn, so that neighbours are always alike."""
    return np.lexsort((np.where(groups % 2, -lead, lead), groups))


def by_place_and_vote(votes: np.ndarray, count: int) -> np.ndarray:
    """For booths in list order, which runs from village to village: sqrt(count) stretches, each sorted by past vote."""
    if not votes.size:
        return np.arange(len(votes))
    stretches = max(1, round(count**0.5))
    return serpentine(np.arange(len(votes)) * stretches // len(votes), past_lead(votes))
