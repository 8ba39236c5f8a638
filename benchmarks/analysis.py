"""Weighting, tables, the book and exports on a simulated study with the standard questionnaire.

python -m benchmarks.analysis [4000 | 40000 | 400000]
"""

import sys
import time
from contextlib import contextmanager

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.stage import Stage
from foundation.jobs.queue import enqueue
from foundation.jobs.running import run
from foundation.models import Job, Role
from rehearsal.fieldwork import deliver
from rehearsal.team import account
from surveys import snapshots
from surveys.exports import approval

TABLES = ["item=vote", "item=vote&by=state", "item=q_issue&by=vote", "item=q_age&by=q_education&phase=1"]


def surveyed(interviews):
    stage = Stage(interviews)
    for phase in stage.study.phases.all():
        for device, _, records in stage.fieldwork(phase):
            deliver(records, device)
    return stage


def finish(job):
    run(job.pk)
    job.refresh_from_db()
    assert job.status == Job.Status.DONE, job.message


def download(study, builder, **arguments):
    """The whole way from the request to the bytes."""
    asked = approval.ask(study, account(Role.ANALYST), "Benchmark", builder, **arguments)
    approval.approve(asked, account(Role.DIRECTOR))
    finish(asked.job)
    asked.refresh_from_db()
    return approval.collect(asked).data


@contextmanager
def timed(what, interviews=0):
    wall, cpu = time.perf_counter(), time.process_time()
    with CaptureQueriesContext(connection) as queries:
        yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    rate = f"{interviews / wall:>9,.0f} interviews a second" if interviews else ""
    print(f"{what:<50}{wall:7.2f} s{cpu:7.2f} s of CPU{len(queries):4} queries{rate}", flush=True)


def measure(wave):
    study, client = wave.study, Client(SERVER_NAME="127.0.0.1")
    client.force_login(account(Role.ANALYST))
    with timed("Opening the seals, once"):
        count = snapshots.take(wave).interviews
    with timed(f"Weighting {count:,} interviews", count):
        finish(enqueue(study, "surveys.estimates.analysing.analyse", "Weighting", wave_id=wave.pk))
    client.get(study.url("downloads"))
    for page in ["weights/", "methods/", *(f"tables/?{query}" for query in TABLES)]:
        with timed(page):
            assert client.get(f"/studies/{study.pk}/{page}").status_code == 200
    for kind in ("csv", "dta", "xlsx"):
        with timed(f"Export as {kind}, with replicates", count):
            download(study, "surveys.exports.answers.build", wave_id=wave.pk, kind=kind)
    with timed("The book of tables"):
        finish(enqueue(study, "surveys.estimates.book.build", "The book", wave_id=wave.pk))


if __name__ == "__main__":
    measure(surveyed(int(sys.argv[1]) if sys.argv[1:] else 40_000).rehearsal.wave)
