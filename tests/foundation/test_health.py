from datetime import timedelta

from django.utils import timezone

from tests.servers import free_port


def test_health_fails_on_a_stuck_job_or_a_silent_broker(study, client, settings):
    settings.REDIS_URL = ""
    assert client.get("/health/").status_code == 200
    job = study.jobs.create(function="unused", title="Secret title", due_at=timezone.now() - timedelta(minutes=10))
    page = client.get("/health/")
    assert (page.status_code, "waited 60" in page.text, "Secret" in page.text) == (503, True, False)
    job.delete()
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}"
    assert "Redis is out of reach" in client.get("/health/").text
