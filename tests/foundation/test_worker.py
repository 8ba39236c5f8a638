"""The worker as it is deployed: Celery, over a real Redis."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from django.core.files.base import ContentFile
from django.db import connection

from tests import servers


@pytest.mark.skipif(not shutil.which("redis-server"), reason="needs the program redis-server")
def test_the_worker_starts_and_reads_an_uploaded_table(transactional_db, study, director, settings):
    name = connection.settings_dict["NAME"]
    database = f"sqlite:///{name}"
    if connection.vendor == "postgresql":
        database = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    director.post(study.url("upload-team"), {"files": ContentFile(b'name\n"Rao, Asha"\n', "team.csv")})
    with servers.redis() as redis:
        settings.REDIS_URL = f"redis://127.0.0.1:{redis.port}"
        environment = {
            "DJANGO_SETTINGS_MODULE": "postpoll.settings",
            "POSTPOLL_DATA": str(settings.UPLOAD_FOLDER.parent),
            "DATABASE_URL": database,
            "REDIS_URL": settings.REDIS_URL,
        }
        with servers.worker(environment) as worker:
            servers.wait_for(lambda: worker.process.poll() is not None or study.jobs.get().finished_at)
        assert "Redis answers" in director.get("/health/").text
    assert study.jobs.get().status == "done"
    assert "Rao, Asha" in str(study.uploads.get().preview)
