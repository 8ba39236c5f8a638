"""The projection job: from a study's accepted interviews to a saved run."""

import hashlib
import json
from dataclasses import replace
from typing import Any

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
from forecasting.stats.outcome import Outcome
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
    waves, notes = _waves(study)
    taken = [snapshots.take(wave) for wave in waves]
    earlier = Run.objects.light().filter(release__in_place_of=None, study=study, scenario__isnull=False)
    before = earlier.filter(scenario=scenario).first() or earlier.first()
    outcome, fields = projected(job, taken, _settings(scenario), before)
    outcome.summary["notes"] += notes
    with job.saving():
        run = save_run(study, outcome, scenario=scenario, name=scenario.name, **fields)
        run.snapshots.set(taken)
        job.destination = job.destination or run.get_absolute_url()


def projected(
    job: Job, taken: list[Snapshot], settings: Settings, before: Run | None = None
) -> tuple[Outcome, dict[str, Any]]:
    """The outcome, and the fields of its run but for its scenario and name. It says why it moved from `before`."""
    study = job.study
    job.report(0.4, "Gathering the tables")
    inputs, notes = _inputs(study, taken, settings)
    job.report(0.6, "Weighting the interviews and simulating the election")
    outcome = projection.project(inputs)
    outcome.summary["notes"] += notes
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


def _inputs(study: Study, taken: list[Snapshot], settings: Settings) -> tuple[Project, list[str]]:
    history, candidates = frames.history(study), frames.candidates(study)
    if history.empty or candidates.empty:
        raise InputError("A projection needs the previous result and this election's candidates. Upload them first.")
    if not taken:
        raise InputError("No interview has been accepted yet, so there is nothing to project from.")
    if study.small_team and sum(snapshot.interviews for snapshot in taken) < FEWEST:
        raise InputError(f"A small team knows whom it interviewed, so it needs {FEWEST} interviews before it projects.")
    waves = [model_inputs(snapshot, settings.pooled.recall) for snapshot in taken]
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
        settings=settings,
    )
    notes = [snapshot.waiting for snapshot in taken if snapshot.held_back]
    return inputs, notes + [note for rows, _ in waves for note in rows.attrs.get("notes", ())]


def _settings(scenario: Scenario) -> Settings:
    """The scenario's own, with the study's weighting. Its census already leaves out partly surveyed states."""
    settings = replace(
        parse_settings(scenario.settings), weighting=WeightingPlan.of(scenario.study).weighting, partial_states=()
    )
    if scenario.prior_run and settings.prior:
        raise InputError(f"“{scenario}” has both a poll forecast and a “prior” of its own. Remove one of them.")
    if scenario.prior_run:
        prior = poll_prior(scenario.prior_run).to_dict("records")
        settings = replace(settings, prior=tuple(PolledShare(**share) for share in prior))
    return settings
