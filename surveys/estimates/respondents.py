"""A snapshot made ready for raking: weights after non-response, census categories, and the margins that apply."""

from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
import pandas as pd

from foundation.frames import frame
from foundation.models import Study
from sampling.models import Wave
from surveys import snapshots
from surveys.estimates.coverage import coverage
from surveys.models import Snapshot, WeightingPlan
from surveys.questionnaires.categories import categorise, columns_needed
from surveys.stats import nonresponse, official
from surveys.stats.clusters import Clusters
from surveys.stats.margins import spelling
from surveys.stats.variance import Linearised
from surveys.stats.weighting import Weighted, Weighting, weigh

CENSUS = ["state", "variable", "category", "share"]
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

    @cached_property
    def weighted(self) -> Weighted:
        return weigh(self.people[["state", "weight"]].join(self.categories), self.census, self.options)

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters.of_survey(self.people.assign(certain=self.people["seat_probability"] >= 1 - 1e-9))

    @cached_property
    def voting(self) -> np.ndarray:
        """How much each person counts as a voter. The ink filter is for post-polls: an exit poll meets only voters."""
        if self.snapshot.wave.kind == Wave.Kind.POST_POLL:
            return (self.people["ink"] == "yes").to_numpy(float)
        return self.chances

    def linearised(self, voters: bool) -> Linearised:
        return Linearised(self.weighted.weights, self.clusters, self.weighted.states, self.voting if voters else 1.0)


def weighting_of(study: Study) -> Weighting:
    """The study's raking options, which tables and projections share."""
    return msgspec.convert(WeightingPlan.of(study).raking, Weighting)


def prepare(snapshot: Snapshot, answers: bool = False, to_result: bool = False) -> Respondents:
    """`answers` loads every answer. `to_result` allows calibration to the result, which a forecast must never have."""
    wave, study = snapshot.wave, snapshot.wave.study
    plan, options = WeightingPlan.of(study), weighting_of(study)
    people = snapshots.read(snapshot, answers or [*columns_needed(wave), plan.likelihood_question])
    categories = categorise(wave, people).drop(columns=RESERVED, errors="ignore")
    census = frame(study.census.order_by("pk"), *CENSUS)
    if people.empty:
        return Respondents(snapshot, plan, people, categories, census[:0], options, np.ones(0), [])

    covered = coverage(wave, people)
    if plan.nonresponse:
        people["weight"] = nonresponse.adjusted(people, snapshots.nonrespondents(snapshot)) * covered.factors
    told = next((categories[name] for name in categories if spelling(name) == "sex"), people["list_sex"])
    people["sex"] = official.sexes(told.mask(told == "", people["list_sex"]))
    turnout = frame(study.turnouts.all(), "state", "sex", "turnout")

    chosen = [name for name in census["variable"].unique() if name in options.variables or not options.variables]
    margins, notes = [census[census["variable"].isin(chosen)]], []
    if wave.kind == Wave.Kind.POST_POLL and plan.to_turnout and len(turnout) and len(census):
        categories[official.TURNOUT], rows = official.turnout_margin(people, census, turnout)
        margins.append(rows)
    result = frame(study.official_votes.all(), "state", "party", "votes")
    if wave.kind == Wave.Kind.POST_POLL and plan.to_result and to_result and len(result):
        voters = people.assign(party=people["party"].where(people["ink"] == "yes", ""))
        categories[official.RESULT], rows = official.result_margin(voters, result)
        margins.append(rows)
    census = pd.concat(margins, ignore_index=True)

    if wave.kind == Wave.Kind.EXIT_POLL:
        census = census[:0]
        notes.append("An exit poll meets only voters, so it is not raked to the census, which describes all adults.")
    elif census.empty:
        notes.append("The study has no census profile, so the interviews are not raked.")
    elif covered.partial_states:
        census = census[~census["state"].isin(covered.partial_states)]
        notes.append(
            f"Not raked, because phases are still to be surveyed and the census describes whole states: "
            f"{', '.join(covered.partial_states)}."
        )
    chances = np.ones(len(people))
    if wave.kind == Wave.Kind.PRE_ELECTION:
        chances = _chances(people, plan, turnout, notes)
    return Respondents(
        snapshot, plan, people, categories, census, Weighting(options.bounds, options.trim), chances, notes
    )


def _chances(people: pd.DataFrame, plan: WeightingPlan, turnout: pd.DataFrame, notes: list[str]) -> np.ndarray:
    stated = people.get(f"q_{plan.likelihood_question}", pd.Series("", people.index)).map(plan.chances).astype(float)
    if stated.isna().all() and turnout.empty:
        notes.append("Everyone counts as equally likely to vote. Give a likelihood question or turnout in the options.")
    filled = stated.fillna(stated.mean() if stated.notna().any() else 1.0)
    return official.chances_of_voting(people, filled.to_numpy(), turnout)
