"""Celery's part in jobs: a message wakes a worker, and a sweep makes up for lost messages."""

import logging
import os

from celery import Celery
from celery.signals import worker_process_init
from django.conf import settings
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "postpoll.settings")
SWEEP_SECONDS = 5
TIMEOUTS = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}

app = Celery("postpoll", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    worker_prefetch_multiplier=1,
    worker_proc_alive_timeout=60,
    beat_schedule={"sweep": {"task": "sweep", "schedule": SWEEP_SECONDS, "options": {"expires": SWEEP_SECONDS}}},
    beat_scheduler="celery.beat:Scheduler",
)


def wake(job_id: int) -> None:
    try:
        with app.connection_for_write(transport_options=TIMEOUTS) as connection:
            run_job.apply_async([job_id], connection=connection)
    except OperationalError:
        logging.getLogger(__name__).warning("Redis is down: job %s waits for the sweep", job_id)


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    from foundation.jobs.running import run

    run(job_id)


@app.task(name="sweep")
def sweep() -> None:
    from foundation.jobs.running import due
    from foundation.uploads.pending import discard_stale

    for job_id in due().values_list("pk", flat=True):
        wake(job_id)
    discard_stale()


@worker_process_init.connect
def warm_up(**_: object) -> None:
    from foundation.jobs.worker import load_libraries

    load_libraries()
