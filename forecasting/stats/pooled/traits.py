"""What is known of each candidate before any interview."""

from dataclasses import dataclass

import numpy as np

from forecasting.stats.pooled.state_arrays import USUAL_ELECTORS, StateArrays

Terms = dict[str, np.ndarray]
NEIGHBOURHOOD = 3.0  # seats


@dataclass(frozen=True)
class Traits:
    """Named values by candidate. Each name has a fitted constant."""

    sources: Terms  # shares of the vote that a candidate may inherit
    lifts: Terms  # what multiplies that inheritance
    slopes: Terms  # what stretches or flattens the differences between one party's seats
    climate: dict[str, float]
    chances: Terms  # what makes a breakthrough likelier
    doubts: Terms  # what makes the candidate's own result harder or easier to foresee


def traits(state: StateArrays) -> Traits:
    seat, party, previous = state.seat, state.party, state.previous
    organised, independent = state.organised[party], state.independent[party]
    own = previous[seat, party] * organised
    stood = own > 0
    known = state.has_history[seat]
    enters = organised & ~stood
    strength = (state.strength * state.organised)[party]
    new_party = organised & (strength == 0)
    reach = state.reach[party] * organised
    past_reach = (state.stood.sum(axis=0) / max(state.has_history.sum(), 1))[party] * organised
    allied = state.allied[party]

    returns = (state.past_party == party) & organised
    switched = (state.past_party >= 0) & ~returns
    was_independent = switched & state.independent[state.past_party]
    defected = switched & ~was_independent
    against_old_party = defected & state.stands[seat, state.past_party]
    carried = state.past_share
    deserted = np.zeros(previous.shape, bool)
    deserted[seat[defected], state.past_party[defected]] = True

    orphaned = previous * state.organised * ~state.stands * ~deserted
    allies = state.bloc[party][:, None] == state.bloc
    past_allies = (state.past_bloc[party][:, None] == state.past_bloc) & ~allies
    from_allies = (orphaned[seat] * allies).sum(axis=1)
    past_ally_vote = (previous[seat] * past_allies).sum(axis=1)
    unclaimed = np.maximum(orphaned.sum(axis=1) - state.seat_sum(from_allies), 0)[seat]
    bloc_vote = state.by_bloc(previous * state.organised)
    bloc_stands = state.by_bloc(state.stands) > 0
    bloc_strength = bloc_vote.sum(axis=0) / np.maximum((bloc_vote > 0).sum(axis=0), 1)
    vacancy = (~bloc_stands @ (bloc_strength * bloc_stands.mean(axis=0) ** 2))[seat]
    unattached = (independent | enters) & ~allied & (reach < 0.3)
    outsiders = np.maximum(state.seat_sum(unattached.astype(float)), 1)[seat]
    nearby = _nearby_strength(state)[seat, party] * organised
    independents = np.maximum(state.seat_sum(independent.astype(float)), 1)[seat]
    independent_vote = (previous @ state.independent)[seat]
    size = np.log(state.electors / USUAL_ELECTORS).clip(-2.5, 1.5)[seat]
    leader = stood & (own >= previous.max(axis=1)[seat])
    was_allied = np.bincount(state.past_bloc)[state.past_bloc][party] > 1
    left_behind = deserted[seat, party]
    major = np.minimum(np.maximum(strength, own) / 0.25, 1)
    rebels = state.seat_sum(against_old_party * carried)[seat]

    gaps = (state.stood * (np.sqrt(previous) - np.sqrt(state.strength)) ** 2).sum(axis=0)
    party_unevenness = 0.5 * np.log((gaps + 4 * 0.008) / (state.stood.sum(axis=0) + 4) / 0.008)[party] * major
    sources = {
        "own vote, same candidate": own * returns,
        "own vote, new candidate": own * ~returns * ~left_behind,
        "own vote, candidate left": own * ~returns * left_behind,
        "allies' vote": from_allies * stood,
        "allies' vote, entering": from_allies * ~stood,
        "former allies' vote": past_ally_vote * ~stood,
        "party's mean": strength * stood,
        "party's mean, entering": strength * enters * past_reach * known,
        "party's mean, expanding": strength * enters * (1 - past_reach) * known,
        "party's mean, no history": strength * ~known,
        "party's vote nearby": nearby * stood,
        "party's vote nearby, entering": nearby * enters,
        "bloc's mean": bloc_strength[state.bloc[party]] * allied * stood,
        "bloc's mean, entering": bloc_strength[state.bloc[party]] * allied * enters,
        "brought from a rival": carried * against_old_party * organised,
        "brought from an absent party": carried * (defected & ~against_old_party) * organised,
        "brought from independence": carried * was_independent * organised,
        "rebel's vote": carried * against_old_party * independent,
        "independent's vote from an absent party": carried * (defected & ~against_old_party) * independent,
        "independent's own vote": carried * was_independent * independent,
        "vote in another seat": state.share_elsewhere * organised,
        "independent's vote in another seat": state.share_elsewhere * independent,
        "unclaimed vote": unclaimed * major * stood,
        "unclaimed vote, entering": unclaimed * enters * np.maximum(major, reach),
        "vacancy, party": vacancy * unattached * organised / outsiders,
        "vacancy, independent": vacancy * independent / outsiders,
        "independents' vote": independent_vote * independent / independents,
        "independents' vote, party": independent_vote * major,
        "any party": 0.01 * organised,
        "any ally": 0.1 * allied * enters,
        "broad new party": 0.1 * new_party * reach**2,
        "any independent": 0.01 * independent,
        "none of the above": 0.01 * (~organised & ~independent),
    }
    lifts = {
        "own vote": own,
        "rebel": against_old_party * independent,
        "faces a rebel": rebels * major * ~left_behind * ~switched,
        "sitting member": state.past_win * returns,
        "sitting member, switched": state.past_win * switched,
        "holds the seat": leader,
        "returns": returns,
        "returns, large seat": returns * size,
        "switched": switched,
        "joins a major party": switched * major,
        "major": major,
        "reach": reach,
        "past reach": past_reach,
        "spreads thinner": np.maximum(reach - past_reach, 0) * major,
        "concentrates": np.maximum(past_reach - reach, 0) * major,
        "previous statewide vote": strength * past_reach,
        "gained allies": (allied & ~was_allied) * major,
        "lost allies": (was_allied & ~allied) * major,
        "new party": new_party,
        "independent": independent,
        "crowd of outsiders": np.log(outsiders) * unattached,
        "outsider, large seat": unattached * size,
        "outsider, no history": unattached * ~known,
    }
    doubts = {
        "independent": independent,
        "none of the above": ~organised & ~independent,
        "enters": enters * known,
        "no history": ~known * organised,
        "returns": returns,
        "sitting member": state.past_win,
        "switched": switched,
        "left behind": left_behind,
        "allied": allied,
        "reach": reach,
        "major": major,
        "large seat": size * organised,
        "independent, large seat": size * independent,
        "from allies": from_allies,
        "former allies": past_ally_vote,
        "unclaimed": unclaimed,
        "vacancy": vacancy * unattached,
        "rebels": rebels,
        "independents' vote": independent_vote,
        "party uneven": party_unevenness,
        "unusual vote": np.abs(np.log((own + 0.03) / (strength + 0.03))) * stood,
        "crowd of outsiders": np.log(outsiders) * unattached,
    }
    slopes = {
        "party": organised,
        "strength": strength,
        "past reach": past_reach,
        "major": np.minimum(strength / 0.25, 1),
        "allied": allied,
        "allies changed": allied != was_allied,
        "large seat": size * organised,
    }
    chances = {
        "independent": independent,
        "none of the above": ~organised & ~independent,
        "new party": new_party,
        "enters": enters,
        "returns": returns,
        "switched": switched,
        "known elsewhere": state.share_elsewhere > 0,
        "allied": allied,
        "reach": reach,
        "major": major,
        "large seat": size,
        "vacancy": vacancy * unattached,
        "unclaimed": unclaimed,
        "independents' vote": independent_vote,
        "crowd of outsiders": np.log(outsiders) * unattached,
    }
    return Traits(sources, lifts, slopes, _climate(state), chances, doubts)


def _climate(state: StateArrays) -> dict[str, float]:
    """Signs of how much the state's seats go their own way, each near 0 in a typical state."""
    previous, seats = state.previous, state.has_history.sum()
    main = state.stood * state.organised * state.strength
    unevenness = (main * (np.sqrt(previous) - np.sqrt(state.strength)) ** 2).sum()
    kept = state.past_share @ (state.past_party == state.party)
    return {
        "uneven last time": 0.5 * np.log((unevenness + 3 * 0.008) / (main.sum() + 3) / 0.008),
        "independents last time": np.log((previous.sum(axis=0) @ state.independent + 0.2) / (seats + 3) / 0.07),
        "candidates kept": (kept + 1) / (seats + 3) - 0.35,
        "parties kept": (((previous * state.stands) @ state.organised).sum() - 0.8 * seats) / (seats + 1),
        "size of seats": np.log(state.electors / USUAL_ELECTORS).clip(-2.5, 1.5).mean(),
    }


def _nearby_strength(state: StateArrays) -> np.ndarray:
    """[seats, parties]: the mean previous share in the other seats close by, drawn towards the state's."""
    closeness = np.nan_to_num(np.exp(-np.abs(state.place[:, None] - state.place) / NEIGHBOURHOOD))
    region = state.groupings["region"]
    closeness = (closeness + 0.03) * np.where(region[:, None] == region, 1, 0.3)
    np.fill_diagonal(closeness, 0)
    return (closeness @ state.previous + 0.3 * state.strength) / (closeness @ state.stood + 0.3)
