"""From votes to seats. Each rule works on a matrix of votes, [parties, draws], for one seat or district."""

import numpy as np

from elections.stats.layouts import NOTA
from elections.stats.rules import SeatRule
from forecasting.stats.simulation import Simulation


def seats_won(simulation: Simulation, rule: SeatRule) -> np.ndarray:
    """The seats that each simulated candidate or list wins in each draw, shaped like `simulation.shares`.

    A district returns as many members as its `seats` column says. NOTA and `pooled` rows take votes and never win.
    """
    simulated = simulation.simulated
    can_win = (simulated.party != NOTA).to_numpy()
    if "pooled" in simulated:
        can_win = can_win & ~simulated.pooled.to_numpy(bool)
    members = simulated.seats.to_numpy(int) if "seats" in simulated else np.ones(len(simulated), int)
    won = np.zeros(simulation.shares.shape, np.min_scalar_type(members.max()))
    for seat in simulation.seats:
        rows = seat if can_win[seat].all() else seat.start + np.flatnonzero(can_win[seat])
        shares, seats = simulation.shares[rows], members[seat.start]
        if rule.by_list:
            admitted = (shares >= rule.threshold) | (shares == shares.max(axis=0))
            won[rows] = share_out(np.where(admitted, shares, 0.0).astype(float), seats, rule)
        else:
            winner = run_off(shares) if rule.method == "runoff" else plurality(shares)
            won[rows] = winner if seats == 1 else winner * seats
    return won


def plurality(votes: np.ndarray) -> np.ndarray:
    """The largest vote wins. Exact ties go to each of the tied in turn, from draw to draw."""
    leading = votes == votes.max(axis=0)
    if np.count_nonzero(leading) > leading.shape[1]:
        turn = np.arange(leading.shape[1]) % leading.sum(axis=0)
        leading &= leading.cumsum(axis=0) == turn + 1
    return leading


def run_off(shares: np.ndarray) -> np.ndarray:
    """Over half wins outright; otherwise the first two meet again and divide everyone else's votes.

    Nothing is known of that division, so the leader's part of it runs evenly from none to all across the draws.
    """
    first = plurality(shares)
    if len(shares) == 1:
        return first
    second = plurality(np.where(first, -1, shares))
    ahead, behind = (shares * first).sum(axis=0), (shares * second).sum(axis=0)
    draws = shares.shape[1]
    final = ahead + (1 - ahead - behind) * (np.arange(draws) + 0.5) / draws
    return np.where((ahead > 0.5) | (final > 0.5), first, second)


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
