"""The projection job: from a study's accepted interviews to a saved run."""

import hashlib
import json
from dataclasses import replace

import pandas as pd

from elections import frames
from elections.stats.layouts import SEAT_KEY
from forecasting.models import Run, Scenario
from forecasting.polls.priors import poll_prior
from forecasting.runs.folders import store_tables
from forecasting.runs.gaps import gaps
from forecasting.runs.movement import explain
from forecasting.runs.saving import save_run
from forecasting.stats import projection
from forecasting.stats.folder import RESPONSES, Project
from forecasting.stats.settings import PolledShare, Settings, parse_settings, plain_settings
from foundation.errors import InputError
from foundation.models import Job, Study
from sampling.models import Wave
from surveys import snapshots
from surveys.estimates.responses import model_inputs
from surveys.models import Snapshot, Visit, WeightingPlan
from surveys.stats.items import FEWEST

WAVE_KINDS = {Wave.Kind.POST_POLL: "post-poll", Wave.Kind.EXIT_POLL: "exit", Wave.Kind.PRE_ELECTION: "pre-election"}


def project(job: Job, scenario_id: int | None = None) -> None:
    study = job.study
    scenario = study.scenarios.get(pk=scenario_id) if scenario_id else Scenario.main(study)
    job.report(0.1, "Opening the ballots")
    taken = [snapshots.take(wave) for wave in _waves(study)]
    job.report(0.4, "Gathering the tables")
    inputs, notes = _inputs(scenario, taken)
    job.report(0.6, "Weighting the interviews and simulating the election")
    outcome = projection.project(inputs)
    outcome.summary["notes"] += notes
    job.report(0.9, "Saving the run")
    after_voting = any(snapshot.wave.kind != Wave.Kind.PRE_ELECTION for snapshot in taken)
    phase = (
        max((int(seat["phase"]) for seat in outcome.seats if seat["ballots"]), default=None) if after_voting else None
    )
    before = scenario.runs.light().first() or Run.objects.light().filter(study=study, scenario__isnull=False).first()
    inputs_hash = hashlib.sha256(json.dumps(inputs.fingerprints).encode()).hexdigest()
    fields = {
        "scenario": scenario,
        "name": scenario.name,
        "model": inputs.settings.model,
        "seed": inputs.settings.seed,
        "settings": plain_settings(inputs.settings),
        "inputs_hash": inputs_hash,
        "fingerprints": inputs.fingerprints,
        "folder": store_tables(study, inputs, inputs_hash),
        "by": job.user,
        "phase": phase,
        "interviews": len(inputs.responses),
        "after_voting": after_voting,
        "moved": explain(before, inputs, outcome) if before else {},
        "lacks": gaps(study, taken, phase),
    }
    with job.saving():
        run = save_run(study, outcome, **fields)
        run.snapshots.set(taken)
        job.destination = job.destination or run.get_absolute_url()


def _waves(study: Study) -> list[Wave]:
    """The latest post-poll and exit poll that have interviews or, failing both, the latest pre-election wave."""
    surveyed = [wave for wave in study.waves.all() if Visit.objects.filter(wave=wave).accepted().interviews().exists()]
    latest = {wave.kind: wave for wave in surveyed}
    after = [latest[kind] for kind in (Wave.Kind.POST_POLL, Wave.Kind.EXIT_POLL) if kind in latest]
    return after or list(latest.values())


def _inputs(scenario: Scenario, taken: list[Snapshot]) -> tuple[Project, list[str]]:
    study = scenario.study
    history, candidates = frames.history(study), frames.candidates(study)
    if history.empty or candidates.empty:
        raise InputError("A projection needs the previous result and this election's candidates. Upload them first.")
    if not taken:
        raise InputError("No interview has been accepted yet, so there is nothing to project from.")
    if study.small_team and sum(snapshot.interviews for snapshot in taken) < FEWEST:
        raise InputError(f"A small team knows whom it interviewed, so it needs {FEWEST} interviews before it projects.")
    waves = [model_inputs(snapshot) for snapshot in taken]
    kinds = [WAVE_KINDS[Wave.Kind(snapshot.wave.kind)] for snapshot in taken]
    responses = pd.concat(
        [rows.assign(wave=kind) for kind, (rows, _) in zip(kinds, waves, strict=True)], ignore_index=True
    )
    texts = responses.columns.difference([column.name for column in RESPONSES.columns] + ["turnout"])
    responses[texts] = responses[texts].fillna("")
    # A seat whose poll was cancelled has no candidates, though it may have interviews.
    standing = pd.MultiIndex.from_frame(responses[SEAT_KEY]).isin(pd.MultiIndex.from_frame(candidates[SEAT_KEY]))
    inputs = Project(
        history,
        candidates,
        responses[standing],
        census=waves[0][1],
        booth_history=frames.booth_history(study),
        crosswalk=frames.crosswalk(study),
        settings=_settings(scenario),
    )
    return inputs, [note for rows, _ in waves for note in rows.attrs.get("notes", ())]


def _settings(scenario: Scenario) -> Settings:
    """The scenario's own, with the study's weighting. Its census already leaves out partly surveyed states."""
    settings = replace(
        parse_settings(scenario.settings), weighting=WeightingPlan.of(scenario.study).weighting, partial_states=()
    )
    if scenario.prior_run:
        prior = poll_prior(scenario.prior_run).to_dict("records")
        settings = replace(settings, prior=tuple(PolledShare(**share) for share in prior))
    return settings
