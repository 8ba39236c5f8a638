"""The URLs of a server that has one more task: a slow one that never ends, and never looks up from its work."""

import threading

from foundation.jobs.tasks import Priority, task
from postpoll.urls import urlpatterns as urlpatterns


@task("test-hang", Priority.SLOW)
def hang(job, number):
    job.report(0.5, "Hanging")
    threading.Event().wait()
