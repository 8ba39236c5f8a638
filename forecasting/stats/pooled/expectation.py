"""Each candidate's expected log strength: what they inherit, reshaped by how the parties' totals have moved."""

from dataclasses import dataclass

import numpy as np

from forecasting.stats.pooled.constants import Constants, combine
from forecasting.stats.pooled.contest import Contest
from forecasting.stats.pooled.traits import Terms, Traits


@dataclass(frozen=True)
class Expectation:
    mean: np.ndarray  # log strength
    inherited: np.ndarray  # the shares expected with no survey
    rough: np.ndarray  # the shares at the survey's party totals
    slope: np.ndarray  # by how much the differences between the party's seats were stretched
    reshaping: Terms  # each sums to 0 over a party, whose total is left for the survey to settle


def expectation(contest: Contest, known: Traits, votes: np.ndarray, constants: Constants) -> Expectation:
    """`votes` are the survey's effective counts, of which only the parties' totals are used."""
    start = np.log(combine(known.sources, constants.sources)) + combine(known.lifts, constants.lifts)
    inherited = contest.shares(np.exp(start))
    strength = _at_party_totals(contest, np.exp(start), votes)
    shares = contest.shares(strength)
    growth = np.log(contest.party_mean(shares) / contest.party_mean(inherited))
    organised = contest.organised[contest.party]
    # A rising party gains most where it was weak, and a falling one holds on where it was strong.
    slopes = known.slopes | {
        "rising": np.tanh(growth.clip(min=0)) * organised,
        "falling": np.tanh(-growth.clip(max=0)) * organised,
        "size now": contest.party_mean(shares),
    }
    relative = start - contest.party_mean(start)
    terms = {f"slope: {name}": slope * relative for name, slope in slopes.items()} | _tactics(contest, strength)
    terms = {name: term - contest.party_mean(term) for name, term in terms.items()}
    mean = start + combine(terms, constants.reshaping)
    slope = combine({f"slope: {name}": slope for name, slope in slopes.items()}, constants.reshaping)
    slope += constants.reshaping["share"] * shares + constants.reshaping["root of share"] * np.sqrt(shares) / 2
    rough = contest.shares(_at_party_totals(contest, np.exp(mean), votes))
    return Expectation(mean, inherited, rough, slope, terms)


def _at_party_totals(contest: Contest, strength: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Scale each party until its total is near the survey's, as if it also had three votes that agreed with history."""
    ballots, seen = contest.seat_sum(votes)[contest.seat], contest.party_sum(votes)
    factor = np.ones(len(seen))
    for _ in range(8):
        shares = contest.shares(strength * factor[contest.party])
        factor = (seen + 3) / (contest.party_sum(ballots * shares) / factor + 3)
    return strength * factor[contest.party]


def _tactics(contest: Contest, strength: np.ndarray) -> Terms:
    """Voters rally to whoever can beat a favourite, and a thin field leaves room for outsiders."""
    shares = contest.shares(strength)
    room = -np.log(contest.seat_sum(strength))[contest.seat]
    room -= room.mean()
    favourite = np.maximum.reduceat(shares, contest.starts)[contest.seat]
    lead = contest.shares(shares**4)
    challenger = contest.shares(shares**3 * (1 - lead) ** 2 + 1e-12)
    usual = contest.party_mean(shares)
    independent = contest.independent[contest.party]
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
