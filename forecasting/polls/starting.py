"""Queueing a poll folder's jobs, for pages and the API alike."""

from typing import Any

from forecasting.models import PollFolder, Scenario
from forecasting.polls.examples import EXAMPLES
from foundation.jobs.queue import enqueue
from foundation.models import Job, Study, User


def start_forecast(
    folder: PollFolder, user: User, settings: dict[str, Any], name: str = "", scenario: Scenario | None = None
) -> Job:
    """The folder remembers `settings`. A scenario's changes and pacts apply to this run only."""
    folder.settings = settings
    folder.save(update_fields=["settings"])
    if scenario:
        settings = settings | {key: [*settings[key], *scenario.settings.get(key, ())] for key in ("changes", "pacts")}
        name = name or f"{folder}: {scenario}"[:200]
    function, title = "forecasting.polls.jobs.run_forecast", f"Forecasting: {folder}"
    return enqueue(folder.study, function, title, user=user, folder_id=folder.pk, settings=settings, name=name)


def start_scorecard(folder: PollFolder, user: User, election_day: str, parties: list[str]) -> Job:
    folder.settings |= {"election_day": election_day, "scored_parties": parties}
    if folder.settings.get("as_of", "") > election_day:
        del folder.settings["as_of"]
    folder.save(update_fields=["settings"])
    function, page = "forecasting.polls.jobs.run_scorecard", folder.study.url("poll-scorecard", folder.pk)
    return enqueue(folder.study, function, f"Scoring: {folder}", user=user, destination=page, folder_id=folder.pk)


def start_example(study: Study, user: User, name: str) -> Job:
    return enqueue(study, "forecasting.polls.examples.show", f"Example: {EXAMPLES[name][0]}", user=user, name=name)
