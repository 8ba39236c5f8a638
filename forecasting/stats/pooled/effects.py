"""The effects that candidates share, through which interviews in one seat speak of the others."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecasting.stats.pooled.contest import GROUPINGS, Contest
from forecasting.stats.pooled.expectation import Expectation

MAIN_PARTY = 0.025  # of the state's vote: enough for the sample to show where and from whom it comes
MOST_MAIN_PARTIES = 7
NEGLIGIBLE = 0.015  # an effect that touches fewer votes than this, in seats' worth, is left out
LEVELS = ("party", "new party", "bloc", "fringe")
SPANS = {"neighbours": 2.5, "district": 9.0}  # in seats


@dataclass(frozen=True)
class Effects:
    loadings: np.ndarray  # [candidates, effects]
    kinds: np.ndarray  # by effect
    sizes: np.ndarray  # by effect: the log of the usual share of those it touches, over 30%

    def scaled(self, constants: dict[str, list[float]], climate: float) -> np.ndarray:
        level, power = np.array([constants[kind] for kind in self.kinds]).reshape(-1, 2).T
        return self.loadings * np.exp(level + power * self.sizes + climate * ~np.isin(self.kinds, LEVELS))


def state_effects(contest: Contest, expected: Expectation) -> Effects:
    inherited, rough = expected.inherited, expected.rough
    """`inherited` are the shares expected before the survey, `rough` the same at the survey's party totals."""
    kinds: list[str] = []
    blocks = []
    for kind, block in _blocks(contest, inherited, rough):
        kept = block[:, rough @ (block != 0) > NEGLIGIBLE]
        kinds += [kind] * kept.shape[1]
        blocks.append(kept)
    loadings = np.hstack(blocks)
    touched = loadings != 0
    before, after = (shares**2 @ touched / (shares @ touched) for shares in (inherited, rough))
    return Effects(loadings, np.array(kinds, str), np.log(np.where(np.isin(kinds, LEVELS), before, after) / 0.3) * ~np.char.endswith(kinds, "fringe"))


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
    yield "party", labels * 1.0
    yield "new party", labels * new * reach
    yield "entering", labels * enters * give

    main = _largest(votes * contest.organised)
    members = party[:, None] == main
    bloc_votes = np.bincount(contest.bloc, votes * contest.organised, len(votes))
    camps = contest.bloc[party][:, None] == _largest(bloc_votes)
    allied = np.bincount(contest.bloc)[contest.bloc][party][:, None] > 1
    yield "bloc", camps * allied * 1.0
    # The fringe rises and falls together. Without this, the main parties would each seem to move against it.
    fringe = 1 / (1 + (np.maximum(inherited, contest.party_mean(rough))[:, None] / 0.05) ** 2)
    yield "fringe", fringe

    standing = np.log(rough + 0.01)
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
            within = (groups[:, None] == np.arange(groups.max() + 1))[seat]
            yield GROUPINGS[name], _crossed(camps, within) * give
            yield f"{GROUPINGS[name]}, fringe", within * fringe
    for name, span in SPANS.items():
        if len(contest.seats) > 2 * span:
            centres = np.arange(0, len(contest.seats) + span / 2, 1.5 * span)
            distance = np.abs(contest.place[:, None] - centres) / span
            within = np.where(distance < 2.2, np.exp(-(distance**2)), 0)[seat]
            yield name, _crossed(camps, within) * give
            yield f"{name}, fringe", within * fringe
    yield "seat, fringe", (seat[:, None] == np.arange(len(contest.seats))) * fringe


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
