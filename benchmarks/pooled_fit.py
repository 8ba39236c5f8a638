"""Fit the pooled model's constants to the real elections that are in no exam set, and write constants.json.

    python -m benchmarks.pooled_fit [--rounds 10]

Each true result is treated as a survey of 300 random ballots a seat. A round finds every state's shared effects, then
takes one scoring step in each group of constants, starting from those in the file. A new term starts from its prior.
"""

import argparse
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import gammaln, logsumexp

from elections.stats.layouts import SEAT_KEY
from elections.stats.readers import read_history
from forecasting.stats.pooled.constants import FILE, Constants, combine, fitted
from forecasting.stats.pooled.direct import Direct
from forecasting.stats.pooled.effects import Block, Effects, areas, blocks, effects, fringe
from forecasting.stats.pooled.expectation import Expectation, expectation
from forecasting.stats.pooled.own import own_effect, own_terms
from forecasting.stats.pooled.posterior import StateFit
from forecasting.stats.pooled.prior import Prior
from forecasting.stats.pooled.state_arrays import StateArrays, state_arrays
from forecasting.stats.pooled.traits import Terms, Traits, traits
from foundation.tables.layout import Source

ELECTIONS = (
    "lok_sabha_1996 assam_2016 chhattisgarh_2013 chhattisgarh_2018 delhi_2013 delhi_2015 goa_2017 haryana_2014 "
    "himachal_pradesh_2017 jharkhand_2014 karnataka_2013 madhya_pradesh_2013 odisha_2014 rajasthan_2013 "
    "rajasthan_2018 tamil_nadu_2016 telangana_2018 uttar_pradesh_2017 uttarakhand_2017"
)
BALLOTS = 300
SURVEY_BALLOTS = 10  # the prior sees party totals only as well as a real survey shows them
WITHOUT_HISTORY = 0.03  # of seats, whose history is hidden so that such seats have something to be fitted on
USUAL_SOURCE = 0.25
USUAL_EFFECT = [-2.0, -0.2]
USUAL_OWN = {"spread": -1.5, "erratic": -1.5, "erratic spread": 0.8, "breakthrough": -4, "breakthrough size": -2}


@dataclass
class Case:
    """One state in one election."""

    state: StateArrays
    known: Traits
    votes: np.ndarray
    survey: np.ndarray
    start: tuple[np.ndarray, np.ndarray] | None = None  # the last round's solution


@dataclass(frozen=True)
class Solved:
    case: Case
    expected: Expectation
    shared: Effects
    precision: np.ndarray  # of the constants of the expectation
    pull: np.ndarray
    excess: np.ndarray  # by effect: its square less what the data could determine of it
    determined: np.ndarray
    cavity: np.ndarray  # [4, candidates]: mean and variance of the log rate, with and then without their own votes


def cases(name: str, folder: Path, rng: np.random.Generator) -> Iterator[Case]:
    earlier = max(path for path in folder.glob(f"{name[:-4]}????.csv") if path.stem < name)
    history, truth = (read_history(Source.from_path(path)) for path in (earlier, folder / f"{name}.csv"))
    truth = truth[truth.groupby(SEAT_KEY).votes.transform("sum") > 0].reset_index(drop=True)
    seat = history.groupby(SEAT_KEY).ngroup()
    history = history[(rng.random(seat.max() + 1) >= WITHOUT_HISTORY)[seat]]
    for state in state_arrays(truth.drop(columns="votes"), history):
        shares = state.shares(truth.votes.to_numpy(float)[state.rows])
        yield Case(state, traits(state), rng.poisson(shares * BALLOTS), rng.poisson(shares * SURVEY_BALLOTS))


def fringe_blocks(state: StateArrays, expected: Expectation) -> Iterator[Block]:
    """Local movements of the also-rans. They decide no seat, but left out they would pass for the main parties' own."""
    for kind, within in chain(areas(state), [("seat", np.eye(len(state.seats)))]):
        if kind in ("seat", "seat type", "district"):
            yield f"{kind}, fringe", within[state.seat] * fringe(state, expected)


def columns(terms: Terms) -> np.ndarray:
    return np.array(list(terms.values()), float).T


def solve(case: Case, constants: Constants) -> Solved:
    state, known = case.state, case.known
    expected = expectation(state, known, case.survey, constants)
    shared = effects(chain(blocks(state, expected), fringe_blocks(state, expected)), expected.rough)
    own = {part: combine(terms, constants.own[part]) for part, terms in own_terms(known, expected.rough).items()}
    loadings = shared.scaled(known.climate, constants)
    prior = Prior(expected.mean, own_effect(own, expected.rough), loadings, expected.rough, fringe(state, expected))
    # The expectation's derivatives by its constants take the place of the effects that all states share.
    inherited = columns(known.sources) * [constants.sources[name] for name in known.sources]
    start = np.column_stack([inherited / inherited.sum(axis=1, keepdims=True), columns(known.lifts)])
    within = np.column_stack([column - state.party_mean(column) for column in start.T])
    derivatives = np.column_stack([start + expected.slope[:, None] * within, columns(expected.reshaping)])
    fit = StateFit(state, prior, Direct(case.votes, np.ones(len(case.votes))), derivatives)
    if case.start:
        fit.centre, fit.scale = case.start
    for step in range(4 if case.start else 10):
        precision, pull = fit.linearise(fresh=step % 3 == 0)
        found = fit.move(np.zeros(len(pull)))
    case.start = fit.centre, fit.scale

    inverse_root = fit.solve(np.eye(fit.count))
    determined = 1 - (inverse_root**2).sum(axis=0)
    variance = ((fit.contrasts[:, : fit.count] @ inverse_root.T) ** 2).sum(axis=1)
    variance += 1 / state.seat_sum(fit.weight)[state.seat]
    without = np.minimum(variance / (1 - variance * fit.weight).clip(0.02), 2)
    rate = np.log(fit.rate())
    cavity = np.array([rate, np.minimum(1.3 * variance, without), rate - without * fit.step * fit.weight, without])
    return Solved(case, expected, shared, precision, pull, found**2 - determined, determined, cavity)


def improved(now: np.ndarray, pull: np.ndarray, precision: np.ndarray, usual: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """One scoring step of bounded length, under a normal prior."""
    step = np.linalg.solve(precision + np.diag(sd**-2.0), pull - (now - usual) / sd**2)
    return now + step * min(1, 0.7 / np.abs(step).max())


def named(names: Terms | dict[str, float], values: np.ndarray) -> dict[str, float]:
    return dict(zip(names, values.round(4).tolist(), strict=True))


def fit_expectation(solved: list[Solved], constants: Constants) -> list[dict[str, float]]:
    known, reshaping = solved[0].case.known, solved[0].expected.reshaping
    now = np.log([constants.sources[name] for name in known.sources]).tolist()
    now += [constants.lifts[name] for name in known.lifts] + [constants.reshaping[name] for name in reshaping]
    counts = [len(known.sources), len(known.lifts), len(reshaping)]
    usual, sd = np.repeat([np.log(USUAL_SOURCE), 0, 0], counts), np.repeat([1, 0.15, 0.4], counts)
    pull, precision = np.sum([s.pull for s in solved], axis=0), np.sum([s.precision for s in solved], axis=0)
    sources, lifts, rest = np.split(improved(np.array(now), pull, precision, usual, sd), np.cumsum(counts)[:-1])
    return [named(known.sources, np.exp(sources)), named(known.lifts, lifts), named(reshaping, rest)]


def fit_effects(solved: list[Solved], constants: Constants) -> tuple[dict[str, list[float]], dict[str, float]]:
    """The effects' log standard deviations, by the score of the Laplace approximation to the marginal likelihood."""
    climate = solved[0].case.known.climate
    kinds = pd.get_dummies(np.concatenate([s.shared.kinds for s in solved]), dtype=float)
    sizes = np.concatenate([s.shared.sizes for s in solved])[:, None]
    climates = np.vstack([np.outer(s.shared.local, list(s.case.known.climate.values())) for s in solved])
    design = np.hstack([kinds, kinds * sizes, climates])
    excess, determined = (np.concatenate([getattr(s, name) for s in solved]) for name in ("excess", "determined"))
    now = np.append(np.array([constants.effects[k] for k in kinds]).T, [constants.climate[name] for name in climate])
    counts = [kinds.shape[1], kinds.shape[1], len(climate)]
    usual, sd = np.repeat([*USUAL_EFFECT, 0], counts), np.repeat([1, 0.25, 0.3], counts)
    values = improved(now, excess @ design, design.T * (determined + determined**2) @ design, usual, sd)
    levels = values[: -len(climate)].reshape(2, -1).T.round(4).tolist()
    return dict(zip(kinds, levels, strict=True)), named(climate, values[-len(climate) :])


def fit_own(solved: list[Solved], constants: Constants) -> tuple[dict[str, dict[str, float]], float]:
    """By the likelihood of each candidate's votes given all the others', which is also returned."""
    terms = [own_terms(s.case.known, s.expected.rough) for s in solved]
    designs = {part: np.vstack([columns(each[part]) for each in terms]) for part in terms[0]}
    now = {part: np.array([constants.own[part][name] for name in terms[0][part]]) for part in designs}
    votes, rough = np.concatenate([s.case.votes for s in solved]), np.concatenate([s.expected.rough for s in solved])
    mode, variance, mean, without = np.hstack([s.cavity for s in solved])
    points, weights = (values[:, None, None] for values in np.polynomial.hermite_e.hermegauss(5))
    rates = mode + np.sqrt(variance) * points
    log_weights = np.log(weights / weights.sum() * np.sqrt(variance / without)) + points**2 / 2
    log_weights -= (rates - mean) ** 2 / without / 2

    def likelihood(values: dict[str, np.ndarray]) -> np.ndarray:
        return logsumexp(own_effect(values, rough).log_likelihoods(votes, np.exp(rates)) + log_weights, axis=(0, 1))

    values = {part: designs[part] @ now[part] for part in designs}
    base = likelihood(values)
    slopes = {part: (likelihood(values | {part: values[part] + 1e-4}) - base) / 1e-4 for part in designs}
    scores = np.hstack([designs[part] * slopes[part][:, None] for part in designs])
    usual = np.array([USUAL_OWN.get(part, 0) * (name == "any") for part in designs for name in terms[0][part]])
    sd = np.concatenate([np.full(len(now[part]), 2 if part == "breakthrough" else 0.5) for part in designs])
    better = improved(np.concatenate(list(now.values())), scores.sum(axis=0), scores.T @ scores, usual, sd)
    parts = np.split(better, np.cumsum([len(each) for each in now.values()])[:-1])
    own = {part: named(terms[0][part], each) for part, each in zip(designs, parts, strict=True)}
    return own, (base - gammaln(votes + 1)).sum()


def with_defaults(constants: Constants) -> Constants:
    return Constants(
        defaultdict(lambda: USUAL_SOURCE, constants.sources),
        defaultdict(float, constants.lifts),
        defaultdict(float, constants.reshaping),
        {part: defaultdict(float, values) for part, values in constants.own.items()},
        defaultdict(lambda: USUAL_EFFECT, constants.effects),
        defaultdict(float, constants.climate),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    rounds = parser.parse_args().rounds
    folder, rng = Path(os.environ["POSTPOLL_REFERENCE_DATA"], "india", "results"), np.random.default_rng(0)
    states = [case for name in ELECTIONS.split() for case in cases(name, folder, rng)]
    constants = fitted()
    for number in range(1, rounds + 1):
        constants = with_defaults(constants)
        solved = [solve(case, constants) for case in states]
        sources, lifts, reshaping = fit_expectation(solved, constants)
        own, likelihood = fit_own(solved, constants)
        constants = Constants(sources, lifts, reshaping, own, *fit_effects(solved, constants))
        print(f"round {number}: log-likelihood {likelihood:,.0f}", flush=True)
        FILE.write_text(json.dumps(asdict(constants), indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
