"""The review queue: flagged visits, most suspect first. It shows no vote and no opinion."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from foundation.access import Menu, StudyRequest, page
from foundation.errors import InputError
from foundation.models import Role, Study, User
from foundation.screening import is_id
from sampling.areas import booths_for
from surveys.models import Visit
from surveys.quality.decisions import decide
from surveys.quality.flags import CHECKS

PAGE_ROWS = 50
WAITING = Q(status__in=[Visit.Status.DOUBTFUL, Visit.Status.QUARANTINED])
QUEUES = {
    "doubt": (WAITING, "These count only once you accept them."),
    "flagged": (Q(status=Visit.Status.ACCEPTED, reviewed_by=None), "These count unless you reject them."),
    "decided": (Q(reviewed_by__isnull=False), "A decision can be changed."),
}


def visits_for(user: User, study: Study) -> QuerySet[Visit]:
    return Visit.objects.filter(booth__in=booths_for(user, study))


def flagged_visits(user: User, study: Study) -> QuerySet[Visit]:
    # Naming the waves lets the database walk its small index of flagged visits.
    return visits_for(user, study).filter(wave__in=list(study.waves.all()), suspicion__gt=0)


@page(Role.SUPERVISOR, menu=Menu("Fieldwork", 20, "Review"))
def review(request: StudyRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        chosen = forms.ModelMultipleChoiceField(visits_for(request.user, study).only("pk"))
        try:
            visits = chosen.clean(request.POST.getlist("visit"))
        except forms.ValidationError:
            raise InputError("Tick the visits first.") from None
        count = decide(study, visits, "accept" in request.POST, request.user)
        messages.success(request, f"{'Accepted' if 'accept' in request.POST else 'Rejected'}: {count}.")
        return redirect(request.get_full_path())
    queue = request.GET.get("queue") if request.GET.get("queue") in QUEUES else "doubt"
    condition, explanation = QUEUES[str(queue)]
    visits = flagged_visits(request.user, study).filter(condition)
    if is_id(request.GET.get("interviewer", "")):
        visits = visits.filter(interviewer=int(request.GET["interviewer"]))
    ranked = visits.order_by("-suspicion", "pk").values_list("pk", flat=True)
    shown = Paginator(ranked, PAGE_ROWS).get_page(request.GET.get("page"))
    rows = Visit.objects.select_related("person", "interviewer", "booth__booth__seat").in_bulk(list(shown))
    context = {
        "page": shown,
        "rows": [(rows[pk], [(CHECKS[name], reason) for name, reason in rows[pk].flags.items()]) for pk in shown],
        "queue": queue,
        "explanation": explanation,
    }
    return render(request, "surveys/quality/review.html", context)
