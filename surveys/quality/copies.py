"""The page of conflicting and unreadable copies."""

import json

from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from foundation import audit
from foundation.access import StudyRequest, page
from foundation.models import Role, Study, User
from sampling.areas import booths_for
from surveys.intake.conflicts import differences, prefer
from surveys.models import StrayRecord


def strays_for(user: User, study: Study) -> QuerySet[StrayRecord]:
    """A conflict belongs to its visit's area. An unreadable record names no one, so every supervisor sees it."""
    return study.stray_records.filter(Q(visit=None) | Q(visit__booth__in=booths_for(user, study)), settled=False)


@page(Role.SUPERVISOR)
def copies(request: StudyRequest, study: Study) -> HttpResponse:
    strays = strays_for(request.user, study).select_related("sender", "visit__person", "visit__booth__booth__seat")
    shown = Paginator(strays.order_by("pk"), 50).get_page(request.GET.get("page"))
    rows = [(stray, differences(stray.visit, json.loads(stray.content)) if stray.visit else []) for stray in shown]
    return render(request, "surveys/quality/copies.html", {"page": shown, "rows": rows, "queue": "copies"})


@page(Role.SUPERVISOR)
@require_POST
def settle(request: StudyRequest, study: Study, stray_id: int) -> HttpResponse:
    stray = get_object_or_404(strays_for(request.user, study), pk=stray_id)
    if stray.visit and "prefer" in request.POST:
        prefer(stray, stray.visit)
        audit.record(study, request.user, "Replaced a visit by its conflicting copy", str(stray.visit_id))
    else:
        audit.record(study, request.user, "Left a stray record out", f"Record {stray.pk}")
    StrayRecord.objects.filter(pk=stray.pk).update(settled=True)
    return redirect("copies", study.pk)
