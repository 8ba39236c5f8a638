"""The director's page: the embargo, and what is shared and released."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from forecasting.models import Embargo, Release
from forecasting.release import sharing
from forecasting.release.embargo import obstacle, obstacles, out_of_date
from forecasting.release.sharing import shows_few
from foundation import audit
from foundation.access import Menu, StudyRequest, page
from foundation.dates import plausible_year
from foundation.errors import InputError
from foundation.jobs.queue import enqueue
from foundation.models import Role, Study

OFFERED = 30


class EmbargoForm(forms.ModelForm):
    class Meta:
        model = Embargo
        fields = ["first_poll_closes", "last_poll_closes", "notified_end"]
        widgets = dict.fromkeys(fields, forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"))

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        for moment in filter(None, given.values()):
            plausible_year(moment)
        if not self.errors and given["first_poll_closes"] > given["last_poll_closes"]:
            raise forms.ValidationError("The last poll cannot close before the first.")
        if not self.errors and given["notified_end"] and given["notified_end"] < given["last_poll_closes"]:
            self.add_error("notified_end", "This is before the last poll closes. Give the new end, or leave it blank.")
        return given


@page(Role.DIRECTOR, menu=Menu("Study", 20, "Share and release"))
def releases(request: StudyRequest, study: Study) -> HttpResponse:
    embargo = Embargo.objects.filter(study=study).first()
    form = EmbargoForm(
        request.POST or None, instance=Embargo.objects.filter(study=study).first() or Embargo(study=study)
    )
    if form.is_valid():
        form.save()
        times = "; ".join(f"{form[name].label}: {moment}" for name, moment in form.cleaned_data.items())
        audit.record(study, request.user, "Set the embargo", times)
        messages.success(request, "The embargo is saved.")
        return redirect(request.path)
    shared = list(study.runs.light().filter(release__isnull=False).select_related("release"))
    context = {
        "form": form,
        "embargo": embargo,
        "mismatch": embargo and out_of_date(embargo),
        "shared": list(zip(shared, obstacles(shared), strict=True)),
        "offered": study.runs.light().filter(release=None, shared_as=None)[:OFFERED],
        "partners": study.memberships.filter(role=Role.PARTNER, active=True).select_related("user"),
    }
    return render(request, "forecasting/release/releases.html", context)


@page(Role.DIRECTOR)
@require_POST
def share(request: StudyRequest, study: Study, run_id: int) -> HttpResponse:
    run, here = get_object_or_404(study.runs.light(), pk=run_id), study.url("releases")
    title = "Writing the methods statement"
    return redirect(enqueue(study, sharing.share.given(run_id=run.pk), title, user=request.user, destination=here))


@page(Role.DIRECTOR)
@require_POST
def release(request: StudyRequest, study: Study, run_id: int) -> HttpResponse:
    run = get_object_or_404(study.runs.light(), pk=run_id, release__isnull=False)
    if reason := obstacle(run):
        raise InputError(reason)
    if shows_few(run):
        raise InputError(
            "This run was made by an older version of Postpoll, and may show a few people’s votes. Withdraw it and "
            "share it again: it will be projected afresh."
        )
    Release.objects.filter(run=run, released_at=None).update(released_at=timezone.now())
    audit.record(study, request.user, "Released a run to the public", f"Run {run.pk}: {run}")
    return redirect(study.url("releases"))


@page(Role.DIRECTOR)
@require_POST
def withdraw(request: StudyRequest, study: Study, run_id: int) -> HttpResponse:
    run = get_object_or_404(study.runs.light(), pk=run_id, release__isnull=False)
    run.release.delete()
    audit.record(study, request.user, "Withdrew a run", f"Run {run.pk}: {run}")
    return redirect(study.url("releases"))
