"""A snapshot made ready for raking: weights after non-response, census categories, and the margins that apply."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from elections import counts, frames
from foundation.frames import frame
from sampling.models import Wave
from surveys import snapshots
from surveys.estimates.coverage import Coverage, coverage
from surveys.models import Snapshot, WeightingPlan
from surveys.questionnaires.categories import (
    PAST_VOTE,
    categorise,
    chances_by_choice,
    columns_needed,
    mappable_questions,
)
from surveys.questionnaires.reading import Reader
from surveys.stats import nonresponse, official
from surveys.stats.clusters import Clusters
from surveys.stats.items import FEWEST, Item, ballots, categorical
from surveys.stats.margins import spelling
from surveys.stats.precision import Precision, precision
from surveys.stats.variance import Linearised
from surveys.stats.voting import took_part
from surveys.stats.weighting import Weighted, Weighting, weigh
from surveys.stats.withholding import Places

RESERVED = ["state", "seat", "booth", "ink", "vote", "weight", "wave", "turnout"]


@dataclass(frozen=True)
class Respondents:
    snapshot: Snapshot
    plan: WeightingPlan
    people: pd.DataFrame  # the snapshot's columns, with `weight` adjusted for non-response
    categories: pd.DataFrame  # a column for each variable that can be raked on
    census: pd.DataFrame
    options: Weighting
    chances: np.ndarray  # of voting; 1 unless the wave is before the vote
    notes: list[str]
    made_up: bool = False  # whether some stand in for booths with no interview

    @cached_property
    def weighted(self) -> Weighted:
        return weigh(self.people[["state", "weight"]].join(self.categories), self.census, self.options)

    @cached_property
    def clusters(self) -> Clusters:
        segments = dict(self.snapshot.wave.booths.filter(segment_probability__lt=1).values_list("pk", "booth__segment"))
        units = self.people["sampled_booth"].map({pk: f"segment {segment}" for pk, segment in segments.items()})
        return Clusters.of_survey(self.people.assign(unit=self.people["booth"].mask(units.notna(), units.astype(str))))

    @cached_property
    def voting(self) -> np.ndarray:
        """How much each person counts as a voter. The ink filter is for post-polls: an exit poll meets only voters."""
        if self.snapshot.wave.kind == Wave.Kind.POST_POLL:
            return (took_part(self.people, self.snapshot.wave.study.inked) == "yes").to_numpy(float)
        return self.chances

    @cached_property
    def vote(self) -> Item:
        """The ballots that count."""
        return ballots(
            "vote", "Vote", self.people["party"].where(self.voting > 0, ""), self.weighted.weights * self.voting
        )

    @cached_property
    def states(self) -> Item:
        return categorical("state", "State", self.people["state"])

    @cached_property
    def places(self) -> Places:
        return Places(self.states.codes, categorical("phase", "Phase", self.people["phase"]).codes.clip(0))

    def states_shown(self, rows: np.ndarray, fewest: int = FEWEST) -> set[str]:
        """The states that may have figures of their own about the people in `rows`, beside those for all states."""
        return {self.states.answers[state] for state in self.places.states_shown(rows, fewest)}

    @cached_property
    def precision(self) -> dict[str, Precision]:
        """Of the vote in each state and, under "", in all."""
        variance = Linearised(self.weighted.weights, self.clusters, self.weighted.states, self.voting)
        return precision(variance, self.vote, self.states)


def prepare(snapshot: Snapshot, answers: bool = False) -> Respondents:
    """`answers` loads every answer."""
    wave, study = snapshot.wave, snapshot.wave.study
    plan = WeightingPlan.of(study)
    options = plan.weighting
    people = snapshots.read(snapshot, answers or [*columns_needed(wave), plan.likelihood_question, PAST_VOTE])
    categories = categorise(wave, people).drop(columns=RESERVED, errors="ignore")
    census = frames.census(study)
    if people.empty:
        return Respondents(snapshot, plan, people, categories, census[:0], options, np.ones(0), [])

    covered = coverage(wave, people)
    if plan.nonresponse:
        people["weight"] = nonresponse.adjusted(people, snapshots.nonrespondents(snapshot)) * covered.factors
    told = next((categories[name] for name in categories if spelling(name) == "sex"), people["list_sex"])
    people["sex"] = official.sexes(told.mask(told == "", people["list_sex"]))
    turnout = frame(study.turnouts.all(), "sex", "turnout", state="state__name")

    margins = [census[census["variable"].isin(options.variables)] if options.variables else census]
    if wave.kind == Wave.Kind.POST_POLL and plan.to_turnout and len(turnout) and len(census):
        told_apart = people.assign(ink=took_part(people, study.inked))
        categories[official.TURNOUT], rows = official.turnout_margin(told_apart, census, turnout)
        margins.append(rows)
    census, notes = _applicable(wave, pd.concat(margins, ignore_index=True), covered)
    chances = np.ones(len(people))
    if wave.kind == Wave.Kind.PRE_ELECTION:
        chances = _chances(wave, people, plan, turnout, notes)
    made_up = plan.nonresponse and bool((covered.factors > 1).any())
    options = replace(options, variables=())
    return Respondents(snapshot, plan, people, categories, census, options, chances, notes, made_up)


def with_result(found: Respondents) -> Respondents:
    """Calibrated to the official result too, if the study asks for that. A forecast must never be."""
    wave, people = found.snapshot.wave, found.people
    if wave.kind != Wave.Kind.POST_POLL or not found.plan.to_result:
        return found
    partial = coverage(wave, people).partial_states
    result = counts.party_totals(wave.study)
    result = result[~result["state"].isin(partial)]
    if result.empty:
        return found
    voters = people.assign(party=people["party"].where(found.voting > 0, ""), weight=found.weighted.weights)
    categories, rows = official.result_margin(voters, result)
    census = pd.concat([found.census, rows], ignore_index=True)
    return replace(found, categories=found.categories.assign(**{official.RESULT: categories}), census=census)


def _applicable(wave: Wave, census: pd.DataFrame, covered: Coverage) -> tuple[pd.DataFrame, list[str]]:
    """A state's margins describe all of it, so a part takes its own seats' profile or none."""
    if wave.kind == Wave.Kind.EXIT_POLL:
        return census[:0], [
            "An exit poll meets only voters, so it is not raked to the census, which counts all adults."
        ]
    if census.empty:
        return census, ["The study has no census profile, so the interviews are not raked."]
    if not covered.partial_states:
        return census, []
    parts = frames.census_of_parts(wave.study, covered.surveyed_parts)
    parts = parts[parts["variable"].isin(census["variable"])]
    own = set(parts["state"])
    treated = {
        "raked to the profile of the seats that have been": sorted(own),
        "not raked, for want of a census by seat or phase": sorted(set(covered.partial_states) - own),
    }
    notes = [f"Not all surveyed yet, so {how}: {', '.join(states)}." for how, states in treated.items() if states]
    return pd.concat([census[~census["state"].isin(covered.partial_states)], parts], ignore_index=True), notes


def _chances(
    wave: Wave, people: pd.DataFrame, plan: WeightingPlan, turnout: pd.DataFrame, notes: list[str]
) -> np.ndarray:
    stated, name = pd.Series(np.nan, people.index), plan.likelihood_question
    if f"q_{name}" in people and (question := mappable_questions(wave).get(name)):
        given = Reader(wave, people).answers(name, question["versions"])
        stated = given.map(chances_by_choice(question, plan.chances)).astype(float)
    if stated.isna().all() and turnout.empty:
        notes.append("Everyone counts as equally likely to vote. Give a likelihood question or turnout in the options.")
    filled = stated.fillna(stated.mean() if stated.notna().any() else 1.0)
    return official.chances_of_voting(people, filled.to_numpy(), turnout)
