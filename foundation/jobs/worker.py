"""The worker that stands in for Celery when there is no Redis."""

import gc
import logging
import os
import time
from importlib import import_module

from django.db import DatabaseError, InterfaceError, connection

from foundation.jobs.running import run_due
from foundation.uploads.pending import discard_stale

POLL_SECONDS = 0.2


def load_libraries() -> None:
    """Pay for the slow imports before the first job, not during it."""
    for name in ("pandas", "scipy.linalg", "scipy.optimize", "scipy.special"):
        import_module(name)
    gc.freeze()


def work() -> None:
    """Run jobs until the process that started this one is gone."""
    parent = os.getppid()
    load_libraries()
    while os.getppid() == parent:
        try:
            run_due()
            discard_stale()
        except (DatabaseError, InterfaceError) as error:
            logging.getLogger(__name__).warning("The database is out of reach: %s", error)
            connection.close()
            time.sleep(1)
        time.sleep(POLL_SECONDS)
