"""What the pages of a scenario share."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from forecasting.models import Scenario
from forecasting.stats.settings import parse_settings
from foundation import audit
from foundation.access import StudyRequest


def scenario_of(request: StudyRequest, scenario_id: int) -> Scenario:
    return get_object_or_404(request.study.scenarios, pk=scenario_id)


def store(request: StudyRequest, scenario: Scenario, **changed: Any) -> HttpResponse:
    """Check and save these settings, and return to the same page."""
    scenario.settings |= changed
    parse_settings(scenario.settings)
    scenario.save()
    audit.record(scenario.study, request.user, "Changed a scenario", f"{scenario}: {', '.join(changed)}")
    return redirect(request.get_full_path())


def without(entries: list[Any], place: str) -> list[Any]:
    return [entry for number, entry in enumerate(entries) if str(number) != place]


def scenario_page(request: StudyRequest, tab: str, scenario: Scenario, **context: Any) -> HttpResponse:
    return render(request, f"forecasting/scenarios/{tab}.html", context | {"tab": tab, "scenario": scenario})
