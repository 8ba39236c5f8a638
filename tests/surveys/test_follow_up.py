import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier

from django.db import connection, transaction

from foundation.models import Job
from surveys.follow_up import follow_up
from surveys.quality.comparing import compare

NOON = datetime(2026, 4, 11, 12, tzinfo=UTC)


def test_uploads_queue_one_comparison_a_period_and_query_nothing_in_between(
    transactional_db, study, sample, monkeypatch, django_assert_num_queries
):
    for second in range(0, 900, 20):
        now = NOON + timedelta(seconds=second)
        monkeypatch.setattr("django.utils.timezone.now", lambda now=now: now)
        follow_up(study, [sample.wave.pk])
        with django_assert_num_queries(0):
            follow_up(study, [sample.wave.pk])
        ahead = Job.objects.filter(function=compare.name).latest("due_at").due_at - now
        assert timedelta(minutes=1) <= ahead <= timedelta(minutes=6)
    assert Job.objects.filter(function=compare.name).count() == 3


def test_simultaneous_first_uploads_queue_one_comparison(transactional_db, study, sample, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOON)
    together = Barrier(8)

    def upload(_):
        connection.ensure_connection()
        together.wait()
        with transaction.atomic():
            follow_up(study, [sample.wave.pk])
            time.sleep(0.1)  # so that the others look before this one commits
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(upload, range(8)))
    assert Job.objects.filter(function=compare.name).count() == 1
