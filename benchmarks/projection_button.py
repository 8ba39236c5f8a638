"""Time a simulated study of 560 seats from the Project button to its page, in a warm worker, and then the other pages.

    python -m benchmarks.projection_button [40000 | 400000]

Each press follows a phase of new interviews, whose ballots the job must open. The last press has nothing new.
"""

import sys
import time
from contextlib import contextmanager

from benchmarks.stage import Stage

# isort: split
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from foundation.jobs.running import run_due
from foundation.models import Role
from rehearsal.fieldwork import deliver
from rehearsal.team import account


@contextmanager
def timed(label):
    wall, cpu = time.perf_counter(), time.process_time()
    with CaptureQueriesContext(connection) as queries:
        yield
    print(
        f"{label:<32}{time.perf_counter() - wall:7.2f} s{time.process_time() - cpu:7.2f} s CPU{len(queries):5} queries"
    )


def main():
    stage = Stage(int(sys.argv[1]) if sys.argv[1:] else 40_000)
    study, client = stage.study, Client(SERVER_NAME="127.0.0.1")
    client.force_login(account(Role.ANALYST))
    for phase in [*study.phases.all(), None]:
        for device, _, records in stage.fieldwork(phase) if phase else ():
            deliver(records, device)
        study.jobs.all().delete()
        with timed(f"Button to page: {phase or 'nothing new'}"):
            job = client.post(study.url("project")).url
            run_due()
            page = client.get(job, follow=True)
        run = study.runs.light().first()
        assert page.request["PATH_INFO"] == run.get_absolute_url()
    print(f"{run.interviews:,} interviews, {len(run.seats)} seats")
    pages = [("projection",), ("runs",), ("scenarios",), ("run-seats", run.pk), ("run-seat", run.pk, 0)]
    for name, *arguments in [*pages, ("run-blocs", run.pk), ("api-run", run.pk)]:
        with timed(name):
            assert client.get(study.url(name, *arguments)).status_code == 200


if __name__ == "__main__":
    main()
