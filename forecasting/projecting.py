"""The projection job: from a study's accepted interviews to a saved run."""

import hashlib
import json
from dataclasses import replace
from typing import Any

import pandas as pd

from elections import frames, tasks
from elections.stats.layouts import SEAT_KEY
from forecasting.models import Run, Scenario
from forecasting.polls.priors import poll_prior
from forecasting.runs.folders import store_tables
from forecasting.runs.gaps import gaps
from forecasting.runs.movement import explain
from forecasting.runs.saving import save_run
from forecasting.stats import projection
from forecasting.stats.folder import RESPONSES, Project
from forecasting.stats.outcome import Outcome
from forecasting.stats.settings import PolledShare, Settings, parse_settings, plain_settings
from foundation.errors import InputError
from foundation.models import Job, Study
from sampling.models import Wave
from surveys import snapshots
from surveys.estimates.responses import ModelInputs, model_inputs
from surveys.models import Snapshot, Visit, WeightingPlan
from surveys.stats.items import FEWEST
from surveys.stats.official import TURNOUT
from surveys.stats.options import Weighting

WAVE_KINDS = {Wave.Kind.POST_POLL: "post-poll", Wave.Kind.EXIT_POLL: "exit", Wave.Kind.PRE_ELECTION: "pre-election"}


@tasks.project.performed_by
def project(job: Job, scenario_id: int | None = None) -> None:
    study = job.study
    scenario = study.scenarios.get(pk=scenario_id) if scenario_id else Scenario.main(study)
    job.report(0.1, "Opening the ballots")
    waves, notes = _waves(study)
    taken = [snapshots.take(wave) for wave in waves]
    earlier = Run.objects.light().teams_own(study).filter(scenario__isnull=False)
    before = earlier.filter(scenario=scenario).first() or earlier.first()
    outcome, fields = projected(job, taken, _settings(scenario), before)
    with job.saving():
        run = save_run(study, outcome.with_notes(notes), scenario=scenario, name=scenario.name, **fields)
        run.snapshots.set(taken)
        job.destination = job.destination or run.get_absolute_url()


def projected(
    job: Job, taken: list[Snapshot], settings: Settings, before: Run | None = None
) -> tuple[Outcome, dict[str, Any]]:
    """The outcome, and the fields of its run but for its scenario and name. It says why it moved from `before`.

    The weighting options and the cancelled seats are the study's of today, whatever `settings` has.
    """
    study = job.study
    job.report(0.4, "Gathering the tables")
    waves = {snapshot: model_inputs(snapshot, settings.pooled.recall) for snapshot in taken}
    inputs = _inputs(study, waves, settings)
    job.report(0.6, "Weighting the interviews and simulating the election")
    outcome = projection.project(inputs)
    outcome = outcome.with_notes(snapshot.waiting for snapshot in taken if snapshot.held_back)
    outcome = outcome.with_notes(note for wave in waves.values() for note in wave.notes)
    job.report(0.9, "Saving the run")
    after_voting = any(snapshot.wave.kind != Wave.Kind.PRE_ELECTION for snapshot in taken)
    voted = inputs.responses[inputs.responses.vote.notna()][SEAT_KEY].drop_duplicates()
    phases = inputs.candidates.merge(voted).phase
    phase = max(map(int, phases.unique()), default=None) if after_voting else None
    inputs_hash = hashlib.sha256(json.dumps(inputs.fingerprints).encode()).hexdigest()
    return outcome, {
        "model": inputs.settings.model,
        "seed": inputs.settings.seed,
        "settings": plain_settings(inputs.settings),
        "weighting": {str(snapshot.wave_id): wave.weighting for snapshot, wave in waves.items()},
        "inputs_hash": inputs_hash,
        "fingerprints": inputs.fingerprints,
        "folder": store_tables(study, inputs, inputs_hash),
        "by": job.user,
        "phase": phase,
        "interviews": len(inputs.responses),
        "after_voting": after_voting,
        "moved": explain(before, inputs, outcome) if before else None,
        "lacks": gaps(study, taken, phase),
    }


def _waves(study: Study) -> tuple[list[Wave], list[str]]:
    """The latest post-poll and exit poll that have interviews or, failing both, the latest pre-election wave.

    A wave that is too small to give a figure does not displace one that can, and a note says so.
    """
    sizes = {wave: Visit.objects.filter(wave=wave).accepted().interviews().count() for wave in study.waves.all()}
    begun = [wave for wave, size in sizes.items() if size]
    usable = [wave for wave in begun if sizes[wave] >= FEWEST] or begun
    latest = {wave.kind: wave for wave in usable}
    after = [latest[kind] for kind in (Wave.Kind.POST_POLL, Wave.Kind.EXIT_POLL) if kind in latest]
    notes = [f"{wave} is not used until it has {FEWEST} interviews." for wave in begun if wave not in usable]
    return after or list(latest.values()), notes


def _inputs(study: Study, waves: dict[Snapshot, ModelInputs], settings: Settings) -> Project:
    history, candidates = frames.history(study), frames.candidates(study)
    if history.empty or candidates.empty:
        raise InputError("A projection needs the previous result and this election's candidates. Upload them first.")
    if not waves:
        raise InputError("No interview has been accepted yet, so there is nothing to project from.")
    if study.small_team and sum(snapshot.interviews for snapshot in waves) < FEWEST:
        raise InputError(f"A small team knows whom it interviewed, so it needs {FEWEST} interviews before it projects.")
    responses = pd.concat(
        [wave.responses.assign(wave=WAVE_KINDS[Wave.Kind(snapshot.wave.kind)]) for snapshot, wave in waves.items()],
        ignore_index=True,
    )
    responses["wave_kind"] = responses.wave
    texts = responses.columns.difference([column.name for column in RESPONSES.columns] + ["turnout"])
    responses[texts] = responses[texts].fillna("")
    # Dropping a cancelled seat's few ballots would let them be subtracted out, so they still count for its state.
    cancelled = frames.candidates(study, cancelled=True).merge(responses[SEAT_KEY].drop_duplicates())
    candidates = pd.concat([candidates, cancelled], ignore_index=True) if len(cancelled) else candidates
    standing = pd.MultiIndex.from_frame(responses[SEAT_KEY]).isin(pd.MultiIndex.from_frame(candidates[SEAT_KEY]))
    return Project(
        history,
        candidates,
        responses[standing],
        census=next(iter(waves.values())).census,
        booth_history=frames.booth_history(study),
        crosswalk=frames.crosswalk(study),
        settings=replace(
            settings,
            weighting=_raking(WeightingPlan.of(study)),
            partial_states=(),  # the census already leaves them out
            cancelled=tuple(sorted(set(zip(cancelled.state, cancelled.seat, strict=True)))),
        ),
    )


def _raking(plan: WeightingPlan) -> Weighting:
    """The official turnout reaches the model as one more variable of the census."""
    raking = plan.weighting
    return replace(raking, variables=(*raking.variables, TURNOUT)) if raking.variables and plan.to_turnout else raking


def _settings(scenario: Scenario) -> Settings:
    settings = parse_settings(scenario.settings)
    if scenario.prior_run and settings.prior:
        raise InputError(f"“{scenario}” has both a poll forecast and a “prior” of its own. Remove one of them.")
    if scenario.prior_run:
        prior = poll_prior(scenario.prior_run).to_dict("records")
        settings = replace(settings, prior=tuple(PolledShare(**share) for share in prior))
    return settings
