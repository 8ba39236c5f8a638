"""Electoral pacts, applied to a finished simulation."""

from dataclasses import dataclass, replace

import numpy as np

from elections.stats.layouts import SEAT_KEY
from forecasting.stats.simulation import Simulation
from foundation.errors import InputError


@dataclass(frozen=True)
class Pact:
    """Parties that stand down for the best placed of them. `compliance` is the part of their vote that follows."""

    parties: tuple[str, ...]
    compliance: float = 0.7

    def __post_init__(self) -> None:
        if len(set(self.parties)) < 2:
            raise InputError("a pact needs at least two parties")
        if not 0 <= self.compliance <= 1:
            raise InputError("a pact's compliance must lie between 0 and 1")


def apply_pact(simulation: Simulation, pact: Pact, nationwide: bool = False) -> Simulation:
    """In each seat the member with the best expected share stands, and gains `compliance` of the others' votes.

    The rest of those votes stay at home. A seat whose best-placed member was too weak to be simulated is unchanged.
    In a `nationwide` count the same member stands everywhere: the one with most votes in all.
    """
    candidates = simulation.candidates
    if unknown := sorted(set(pact.parties) - set(candidates.party)):
        raise InputError(f"the pact names {', '.join(unknown)}, which has no candidate")
    member = candidates.party.isin(pact.parties).to_numpy()
    seat_of = candidates.groupby(SEAT_KEY, sort=False).ngroup().to_numpy()
    edges = np.searchsorted(seat_of, np.arange(seat_of[-1] + 2))
    position = np.full(len(candidates), -1)
    position[simulation.rows] = np.arange(len(simulation.rows))
    expected, shares = candidates.share.to_numpy(float, copy=True), simulation.shares.copy()
    strength = expected.copy()
    if nationwide:
        strength = (candidates.share * candidates.turnout).groupby(candidates.party).transform("sum").to_numpy()
    for start, end, rows in zip(edges[:-1], edges[1:], simulation.seats, strict=True):
        members = start + np.flatnonzero(member[start:end])
        simulated = members[position[members] >= 0]
        if len(members) < 2 or not len(simulated):
            continue
        standing = simulated[strength[simulated].argmax()]
        leaving = members[members != standing]
        drawn = position[leaving][position[leaving] >= 0]
        freed = shares[drawn].sum(axis=0) + expected[leaving[position[leaving] < 0]].sum()
        shares[drawn], expected[leaving] = 0, 0
        shares[position[standing]] += pact.compliance * freed
        shares[rows] /= np.maximum(1 - (1 - pact.compliance) * freed, 1e-6)
        expected[standing] += pact.compliance * freed.mean()
        expected[start:end] /= expected[start:end].sum()
    return replace(simulation, candidates=candidates.assign(share=expected), shares=shares)
