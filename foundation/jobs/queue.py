"""Queueing jobs."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from foundation.models import Job, Study, User


def enqueue(
    study: Study,
    function: str,
    title: str,
    *,
    user: User | None = None,
    destination: str = "",
    delay: timedelta = timedelta(),
    **arguments: Any,
) -> Job:
    """Queue `function(job, **arguments)` in the caller's transaction. An identical job that is still waiting serves."""
    same = {"study": study, "function": function, "user": user, "arguments": arguments}
    if waiting := Job.objects.filter(status=Job.Status.WAITING, **same).first():
        return waiting
    job = Job.objects.create(title=title, destination=destination, due_at=timezone.now() + delay, **same)
    if settings.WAKE_WORKER and not delay:
        transaction.on_commit(partial(import_string(settings.WAKE_WORKER), job.pk))
    return job
