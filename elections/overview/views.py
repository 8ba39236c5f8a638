"""Pages that show what has been uploaded."""

from collections import Counter

from django.contrib import messages
from django.db.models import Count, Q
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render

from elections import frames
from elections.booth_files import in_force
from elections.importers.placing import by_house
from elections.matching.mismatches import Mismatches
from elections.overview.holdings import holdings
from elections.results.past import outcome
from foundation import audit
from foundation.access import DESK, Menu, StudyRequest, page
from foundation.charts.bars import bars
from foundation.models import Study
from foundation.responses import attachment
from foundation.tables.writing import csv_bytes

TABLES = ("history", "candidates", "census", "crosswalk")


@page(*DESK, menu=Menu("Set up", 10, "Election files"))
def election(request: StudyRequest, study: Study) -> HttpResponse:
    if "remove-crosswalk" in request.POST:
        study.crosswalk.all().delete()
        audit.record(study, request.user, "Removed the crosswalk")
        messages.success(request, "The crosswalk is removed.")
        return redirect(request.path)
    results = by_house(study, frames.history(study)).items()
    standings = [outcome(result, house) for house, result in results if not (house and house.rule.presidential)]
    seats = sum((Counter(dict(zip(each.party, each.seats, strict=True))) for each in standings), Counter[str]())
    won = seats.most_common(8) if len(standings) == 1 else []
    context = {
        "holdings": holdings(study),
        "mismatches": Mismatches(study).count,
        "chart": won
        and bars("Seats won last time", [p for p, _ in won], {"Seats": [n for _, n in won]}, number="{:.0f}"),
    }
    return render(request, "elections/election.html", context)


@page(*DESK)
def booth_lists(request: StudyRequest, study: Study) -> HttpResponse:
    lists = in_force(study.booth_frames.all())
    states = study.seats.order_by("state").values_list("state__name").annotate(Count("pk"))
    rows = [{"state": state, "seats": seats, "list": lists.get(state)} for state, seats in states]
    return render(request, "elections/booth_lists.html", {"rows": rows})


@page(*DESK)
def census(request: StudyRequest, study: Study) -> HttpResponse:
    states = sorted(study.census.values_list("state__name", flat=True).distinct())
    ours = study.seats.states()
    states = [state for state in states if state in ours] or states
    state = request.GET.get("state") if request.GET.get("state") in states else next(iter(states), "")
    profile: dict[str, dict[str, float]] = {}
    for row in study.census.filter(state__name=state).order_by("pk"):
        profile.setdefault(row.variable, {})[row.category] = row.share
    charts = [
        bars(name, list(shares), {"Share": list(shares.values())}, number="{:.1%}") for name, shares in profile.items()
    ]
    parts = study.seats.filter(state__name=state).aggregate(
        all=Count("pk", distinct=True), profiled=Count("pk", distinct=True, filter=Q(census__isnull=False))
    )
    return render(
        request, "elections/census.html", {"states": states, "state": state, "charts": charts, "parts": parts}
    )


@page(*DESK)
def download(request: StudyRequest, study: Study, table: str) -> FileResponse:
    if table not in TABLES:
        raise Http404
    return attachment(f"{table}.csv", csv_bytes(getattr(frames, table)(study)))
