"""Each candidate's expected log strength: what they inherit, reshaped by how the parties' totals have moved."""

from dataclasses import dataclass

import numpy as np

from forecasting.stats.pooled.constants import Constants, combine
from forecasting.stats.pooled.state_arrays import StateArrays
from forecasting.stats.pooled.traits import Terms, Traits


@dataclass(frozen=True)
class Expectation:
    mean: np.ndarray  # log strength
    inherited: np.ndarray  # the shares expected with no survey
    rough: np.ndarray  # the shares at the survey's party totals
    slope: np.ndarray  # by how much the differences between the party's seats were stretched
    reshaping: Terms  # each sums to 0 over a party, whose total is left for the survey to settle


def expectation(state: StateArrays, known: Traits, votes: np.ndarray, constants: Constants) -> Expectation:
    """`votes` are the survey's effective counts, of which only the parties' totals are used."""
    start = np.log(combine(known.sources, constants.sources)) + combine(known.lifts, constants.lifts)
    inherited = state.shares(np.exp(start))
    strength = _at_party_totals(state, np.exp(start), votes)
    shares = state.shares(strength)
    growth = np.log(state.party_mean(shares) / state.party_mean(inherited))
    organised = state.organised[state.party]
    # A rising party gains most where it was weak, and a falling one holds on where it was strong.
    slopes = known.slopes | {
        "rising": np.tanh(growth.clip(min=0)) * organised,
        "falling": np.tanh(-growth.clip(max=0)) * organised,
        "size now": state.party_mean(shares),
    }
    relative = start - state.party_mean(start)
    terms = {f"slope: {name}": slope * relative for name, slope in slopes.items()} | _tactics(state, strength)
    terms = {name: term - state.party_mean(term) for name, term in terms.items()}
    mean = start + combine(terms, constants.reshaping)
    slope = combine({f"slope: {name}": slope for name, slope in slopes.items()}, constants.reshaping)
    slope += constants.reshaping["share"] * shares + constants.reshaping["root of share"] * np.sqrt(shares) / 2
    rough = state.shares(_at_party_totals(state, np.exp(mean), votes))
    return Expectation(mean, inherited, rough, slope, terms)


def _at_party_totals(state: StateArrays, strength: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Scale each party until its total is near the survey's, as if it also had three votes that agreed with history."""
    ballots, seen = state.seat_sum(votes)[state.seat], state.party_sum(votes)
    factor = np.ones(len(seen))
    for _ in range(8):
        shares = state.shares(strength * factor[state.party])
        factor = (seen + 3) / (state.party_sum(ballots * shares) / factor + 3)
    return strength * factor[state.party]


def _tactics(state: StateArrays, strength: np.ndarray) -> Terms:
    """Voters rally to whoever can beat a favourite, and a thin field leaves room for outsiders."""
    shares = state.shares(strength)
    room = -np.log(state.seat_sum(strength))[state.seat]
    room -= room.mean()
    favourite = np.maximum.reduceat(shares, state.starts)[state.seat]
    lead = state.shares(shares**4)
    challenger = state.shares(shares**3 * (1 - lead) ** 2 + 1e-12)
    usual = state.party_mean(shares)
    independent = state.independent[state.party]
    return {
        "room, by size": room * np.sqrt(shares),
        "room, by party's size": room * np.sqrt(usual),
        "room, independent": room * independent,
        "room, challenger": room * challenger,
        "favourite": lead,
        "challenger": challenger,
        "challenger to a strong favourite": challenger * (favourite - 0.45),
        "share": shares,
        "dominant": (shares - 0.45).clip(min=0),
        "root of share": np.sqrt(shares),
    }
