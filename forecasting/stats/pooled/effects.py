"""The effects that candidates share, through which interviews in one seat speak of the others."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecasting.stats.pooled.contest import GROUPINGS, Contest

MAIN_PARTY = 0.025  # of the state's vote: enough for the sample to show where and from whom it comes
MOST_MAIN_PARTIES = 7
NEGLIGIBLE = 0.015  # an effect that touches fewer votes than this, in seats' worth, is left out
SPANS = {"neighbours": 2.5, "district": 9.0}  # in seats


@dataclass(frozen=True)
class Effects:
    loadings: np.ndarray  # [candidates, effects]
    kinds: np.ndarray  # by effect


def state_effects(contest: Contest, inherited: np.ndarray, rough: np.ndarray) -> Effects:
    """`inherited` are the shares expected before the survey, `rough` the same at the survey's party totals."""
    kinds: list[str] = []
    blocks = []
    for kind, block in _blocks(contest, inherited, rough):
        kept = block[:, rough @ (block != 0) > NEGLIGIBLE]
        kinds += [kind] * kept.shape[1]
        blocks.append(kept)
    return Effects(np.hstack(blocks), np.array(kinds, str))


def _blocks(contest: Contest, inherited: np.ndarray, rough: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    seat, party = contest.seat, contest.party
    organised = contest.organised[party]
    # A small party's vote moves by a larger factor than a large one's.
    give = (0.35 / (rough + 0.03))[:, None] ** 0.4
    votes = contest.party_sum(rough) / len(contest.seats)
    labels = party[:, None] == np.flatnonzero(votes * len(contest.seats) > NEGLIGIBLE)
    new = (contest.strength == 0)[party][:, None] & organised[:, None]
    reach = contest.stands.mean(axis=0)[party][:, None]
    enters = (organised & ~contest.stood[seat, party])[:, None] & ~new
    level = (contest.party_sum(inherited) / np.maximum(contest.party_sum(np.ones(len(seat))), 1))[party][:, None]
    yield "party", labels * (0.35 / (level + 0.05)) ** 0.3
    yield "new party", labels * new * reach
    yield "entering", labels * enters * give

    main = _largest(votes * contest.organised)
    members = party[:, None] == main
    bloc_votes = np.bincount(contest.bloc, votes * contest.organised, len(votes))
    camps = contest.bloc[party][:, None] == _largest(bloc_votes)
    allied = np.bincount(contest.bloc)[contest.bloc][party][:, None] > 1
    yield "bloc", camps * allied * 1.0

    standing = np.log(inherited + 0.01)
    yield "slope", _centred(members, standing[:, None], rough)
    yield "common slope", _centred(members, standing[:, None], rough).sum(axis=1, keepdims=True)
    returns = (contest.past_party == party)[:, None] * 1.0
    yield "returning", _centred(members, returns, rough) * give
    yield "sitting", _centred(members, contest.past_win[:, None] * 1.0, rough) * give

    donors = _largest(contest.previous.mean(axis=0))
    past = contest.previous[:, donors][seat]
    absent = ~contest.stands[:, donors][seat]
    yield "past vote", _centred(camps, past, rough) * give
    yield "past vote, party", _centred(members, past, rough) * give
    yield "transfer", _centred(camps, past * absent, rough) * give**2
    yield "opponent", _centred(camps, contest.stands[:, main][seat] * 1.0, rough) * give

    for name, groups in contest.groupings.items():
        if groups.max() > 0:
            yield GROUPINGS[name], _crossed(camps, (groups[:, None] == np.arange(groups.max() + 1))[seat]) * give
    for name, span in SPANS.items():
        if len(contest.seats) > 2 * span:
            centres = np.arange(0, len(contest.seats) + span / 2, 1.5 * span)
            distance = np.abs(contest.place[:, None] - centres) / span
            yield name, _crossed(camps, np.where(distance < 2.2, np.exp(-(distance**2)), 0)[seat]) * give


def _largest(votes: np.ndarray) -> np.ndarray:
    largest = np.argsort(-votes, kind="stable")[:MOST_MAIN_PARTIES]
    return largest[votes[largest] > MAIN_PARTY]


def _crossed(members: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A column for each group of `members` and each column of `values`."""
    return (members[:, :, None] * values[:, None, :]).reshape(len(members), -1)


def _centred(members: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The same, with the values measured from each group's mean."""
    weighted = members.T * weights
    means = weighted @ values / weighted.sum(axis=1, keepdims=True)
    return (members[:, :, None] * (values[:, None, :] - means).round(9)).reshape(len(members), -1)
