"""Queueing a projection."""

from forecasting.models import Scenario
from foundation.jobs.queue import enqueue
from foundation.models import Job, User


def start(scenario: Scenario, user: User, destination: str = "") -> Job:
    return enqueue(
        scenario.study,
        "forecasting.projecting.project",
        f"Projecting seats: {scenario}",
        user=user,
        destination=destination,
        scenario_id=scenario.pk,
    )
