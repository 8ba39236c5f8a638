"""The jobs that follow a change in a wave's visits."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from django.core.cache import cache
from django.db import transaction
from django.utils import timezone

from foundation.jobs.queue import enqueue
from foundation.models import Study

COMPARE = "surveys.quality.comparing.compare"
DELAY = timedelta(minutes=5)  # so that one job serves everything that arrives meanwhile
MARGIN = timedelta(minutes=1)


def follow_up(study: Study, waves: Iterable[int]) -> None:
    for wave in waves:
        # While a comparison is known to be well ahead, uploads need not look for it again.
        if not cache.get(key := f"comparison-ahead-{wave}"):
            enqueue(study, "surveys.ballots.vault.open_new", "Opening new ballots", delay=DELAY, wave_id=wave)
            job = enqueue(study, COMPARE, "Comparing interviews", delay=DELAY, wave_id=wave)
            transaction.on_commit(partial(cache.set, key, True, (job.due_at - MARGIN - timezone.now()).total_seconds()))
