import os
import sys
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from foundation.jobs.worker import work


class Command(BaseCommand):
    help = "Run jobs: through Celery when REDIS_URL is set, otherwise in this process."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.REDIS_URL:
            celery = ["-m", "celery", "--app", "postpoll.celery", "--quiet", "worker", "--beat", "--concurrency", "2"]
            os.execv(sys.executable, [sys.executable, *celery, "--without-mingle", "--without-gossip"])
        work()
