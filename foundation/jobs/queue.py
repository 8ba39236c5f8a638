"""Queueing jobs."""

from datetime import datetime
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from foundation.models import Job, Study, User


def enqueue(
    study: Study, function: str, title: str, *, user: User | None = None, destination: str = "", **arguments: Any
) -> Job:
    """Queue `function(job, **arguments)` in the caller's transaction. An identical job that is still waiting serves."""
    same = {"study": study, "function": function, "user": user, "arguments": arguments}
    waiting = Job.objects.filter(status=Job.Status.WAITING, **same)
    if job := waiting.first():
        # The update locks the row, so that no worker starts the job before the caller's changes are committed.
        job.destination, job.due_at = destination or job.destination, min(job.due_at, timezone.now())
        job = job if waiting.filter(pk=job.pk).update(destination=job.destination, due_at=job.due_at) else None
    job = job or Job.objects.create(title=title[:200], destination=destination, **same)
    if settings.WAKE_WORKER:
        transaction.on_commit(partial(import_string(settings.WAKE_WORKER), job.pk))
    return job


def schedule(study: Study, function: str, title: str, due_at: datetime, **arguments: Any) -> None:
    """Queue a job that nobody waits for. The database keeps one, however many ask for it at the same `due_at`."""
    job = Job(study=study, function=function, title=title, due_at=due_at, arguments=arguments)
    Job.objects.bulk_create([job], ignore_conflicts=True)
