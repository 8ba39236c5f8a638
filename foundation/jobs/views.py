"""A job's progress, shown to the person who started it."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRedirect

from foundation.access import StudyRequest, page
from foundation.models import Job, Role, Study


@page(*Role)
def progress(request: StudyRequest, study: Study, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, study=study, user=request.user, pk=job_id)
    if job.status == Job.Status.DONE:
        destination = job.destination or study.get_absolute_url()
        return HttpResponseClientRedirect(destination) if request.htmx else redirect(destination)
    return render(request, f"foundation/jobs/{'progress' if request.htmx else 'job'}.html", {"job": job})
