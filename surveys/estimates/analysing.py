"""The job that weights a wave and stores all that its pages show."""

import uuid
from functools import partial

import numpy as np
from django.core.files.base import ContentFile
from django.db import transaction

from foundation.errors import InputError
from foundation.jobs.queue import enqueue
from foundation.jobs.tasks import task
from foundation.models import Job
from sampling.models import Wave
from surveys import snapshots
from surveys.estimates import book, methods, tasks
from surveys.estimates.coding import items_of, replicate_count
from surveys.estimates.diagnosis import diagnose
from surveys.estimates.respondents import prepare, with_result
from surveys.estimates.storage import packed
from surveys.models import Analysis, Snapshot
from surveys.stats.tables import Coded
from surveys.stats.variance import Replicated


@tasks.analyse.performed_by
def analyse(job: Job, wave_id: int) -> None:
    wave = job.study.waves.get(pk=wave_id)
    _analyse(job, snapshots.take(wave, job.report))


@task("weight-again", supersedes=True, cancellable=False)
def analyse_again(job: Job, wave_id: int) -> None:
    """The same interviews as last time, and the book if there was one, when only the way of reading them is new."""
    earlier = Analysis.objects.get(wave__study=job.study, wave=wave_id)
    _analyse(job, earlier.snapshot)
    if earlier.book:
        enqueue(job.study, book.build.given(wave_id=wave_id), "Making the book", user=job.user)


def _analyse(job: Job, snapshot: Snapshot) -> None:
    wave = snapshot.wave
    if not snapshot.interviews:
        raise InputError(f"{wave} has no accepted interviews to weight yet.")
    job.report(0.55, "Weighting")
    found = with_result(prepare(snapshot, answers=True))
    items = items_of(found)
    job.report(0.65, "Raking the replicates")
    multipliers = found.clusters.bootstrap(replicate_count(snapshot.interviews), np.random.default_rng(1))
    coded = Coded(items, Replicated.raking(found.weighted, found.clusters, multipliers), found.voting)
    job.report(0.85, "Measuring the design effects")
    analysis = Analysis(wave=wave, snapshot=snapshot, diagnosis=diagnose(found), statement=methods.of_fieldwork(found))
    analysis.items = [[item.name, item.label] for item in items.values()]
    analysis.file.save(uuid.uuid4().hex, ContentFile(packed(job.study, coded)), save=False)
    with job.saving():
        Wave.objects.select_for_update().get(pk=wave.pk)
        for earlier in Analysis.objects.filter(wave=wave):
            for file in filter(None, (earlier.file, earlier.book)):
                transaction.on_commit(partial(file.storage.delete, str(file.name)))
            earlier.delete()
        analysis.save()
