"""Sharing a district's seats among lists. Votes are a matrix, [lists, elections], so that one call counts many."""

import numpy as np

from elections.stats.rules import SeatRule


def share_out(votes: np.ndarray, seats: int, rule: SeatRule) -> np.ndarray:
    """List seats, given the votes of the lists that passed the threshold. A tie goes to the earlier row."""
    won = certain_seats(votes, seats, rule)
    while (open_draws := np.flatnonzero(won.sum(axis=0) < seats)).size:
        best = claim(votes[:, open_draws], won[:, open_draws], seats, rule).argmax(axis=0)
        won[best, open_draws] += 1
    return won


def claim(votes: np.ndarray, won: np.ndarray, seats: int, rule: SeatRule) -> np.ndarray:
    """Each list's claim on one seat more than it has `won`: its next average, or its remainder."""
    if rule.method == "hare":
        # Multiplied through by the seats, so that whole votes give exact remainders.
        return votes * seats - won * votes.sum(axis=0)
    return votes / divisors(seats, rule)[won]


def divisors(seats: int, rule: SeatRule) -> np.ndarray:
    """D'Hondt divides by 1, 2, 3...; Sainte-Laguë by 1, 3, 5..., the first of which may be raised."""
    if rule.method == "dhondt":
        return np.arange(1.0, seats + 2)
    return np.r_[rule.first_divisor, np.arange(3.0, 2 * seats + 2, 2)]


def certain_seats(votes: np.ndarray, seats: int, rule: SeatRule) -> np.ndarray:
    """Seats that no rounding can take away, so that only the last few are handed out one at a time."""
    shares = votes / votes.sum(axis=0)
    if rule.method == "sainte-lague":
        return np.searchsorted(divisors(seats, rule), shares * (2 * seats - len(votes)))
    return np.floor(shares * seats * (1 - 1e-12)).astype(int)
