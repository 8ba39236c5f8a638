"""What anyone may read: a released run, once the embargo allows. Before that it cannot be told from no run at all."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from forecasting.models import Run
from forecasting.release.embargo import obstacle
from forecasting.runs.downloads import download
from forecasting.runs.report import Report
from forecasting.runs.serializers import PublishedRunSerializer


@login_not_required
@require_safe
def public_run(request: HttpRequest, token: UUID) -> HttpResponse:
    report = _released(token)
    run = report.run
    context = {"report": report, "run": run, "public": True, "files": f"{run.release.get_absolute_url()}files/"}
    with timezone.override(run.study.zone):
        return render(request, "forecasting/release/public.html", context)


@login_not_required
@require_safe
def feed(request: HttpRequest, token: UUID) -> JsonResponse:
    return JsonResponse(PublishedRunSerializer(_released(token).run).data, headers={"Access-Control-Allow-Origin": "*"})


@login_not_required
@require_safe
def public_file(request: HttpRequest, token: UUID, name: str, kind: str) -> FileResponse:
    return download(_released(token), name, kind)


def _released(token: UUID) -> Report:
    released = Run.objects.light().filter(release__released_at__isnull=False)
    run = get_object_or_404(released.select_related("study", "release"), release__token=token)
    if obstacle(run):
        raise Http404
    # A pre-election run can be public while those that rest on votes are not.
    return Report(run, released.filter(study=run.study) if run.after_voting else released.none(), with_result=False)
