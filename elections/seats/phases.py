"""The phases page: dates, and closing a phase once its fieldwork is in."""

from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from elections.models import Status
from elections.seats.forms import PhaseDates
from elections.tasks import project
from foundation import audit
from foundation.access import Menu, StudyRequest, page
from foundation.jobs.queue import enqueue
from foundation.models import Role, Study


@page(Role.DIRECTOR, menu=Menu("Set up", 30, "Phases"))
def phases(request: StudyRequest, study: Study) -> HttpResponse:
    dates = PhaseDates(request.POST or None, instance=study)
    if dates.is_valid():
        changed = [f"{phase}: {phase.poll_date or 'no date'}" for phase in dates.save()]
        if "add" in request.POST:
            last = study.phases.aggregate(last=Max("number"))["last"] or 0
            changed.append(f"{study.phases.create(number=last + 1)} added")
        audit.record(study, request.user, "Changed the phases", ", ".join(changed))
        messages.success(request, "Saved.")
        return redirect(request.path)
    seats = list(study.seats.values("phase", "state__name", "status", "provisional", "poll_date"))
    rows = []
    for form in dates:
        own = [seat for seat in seats if seat["phase"] == form.instance.pk]
        rows.append(
            {
                "form": form,
                "phase": form.instance,
                "seats": len(own),
                "states": sorted({seat["state__name"] for seat in own}),
                "provisional": sum(seat["provisional"] for seat in own),
                "changed": sum(seat["status"] != Status.SCHEDULED or bool(seat["poll_date"]) for seat in own),
            }
        )
    most = max((row["seats"] for row in rows), default=1)
    return render(request, "elections/phases.html", {"dates": dates, "rows": rows, "most": most})


@page(Role.DIRECTOR)
@require_POST
def close_phase(request: StudyRequest, study: Study, number: int) -> HttpResponse:
    phase = get_object_or_404(study.phases, number=number)
    reopening = "reopen" in request.POST
    phase.closed_at = None if reopening else phase.closed_at or timezone.now()
    phase.save()
    audit.record(study, request.user, f"{'Reopened' if reopening else 'Closed'} phase {number}")
    if reopening:
        return redirect(study.url("phases"))
    messages.success(request, f"Phase {number} is closed. Late interviews are still accepted.")
    title = f"Projecting after phase {number}"
    return redirect(enqueue(study, project.given(), title, user=request.user))
