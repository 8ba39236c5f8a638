"""The Weights page, its options, and the methods report."""

from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from foundation import audit
from foundation.access import DESK, Menu, StudyRequest, page
from foundation.charts.bars import bars
from foundation.charts.histogram import histogram
from foundation.charts.svg import Chart
from foundation.jobs.queue import enqueue
from foundation.models import Job, Study, User
from sampling.choosing import chosen_wave
from sampling.models import Wave
from surveys.estimates.analysing import analyse
from surveys.estimates.credits import credits
from surveys.estimates.forms import OptionsForm
from surveys.models import Analysis, Visit

SAMPLE_COLOURS = {"Sample": "#9aa3ae", "Unweighted": "#9aa3ae", "Weighted": "#2563a8", "Census": "#e07b1a"}


@page(*DESK, menu=Menu("Analysis", 10, "Weights"))
def weights(request: StudyRequest, study: Study) -> HttpResponse:
    context = wave_context(request, study)
    if analysis := context["analysis"]:
        found = analysis.diagnosis
        overall, *states = found["areas"]
        area = next((each for each in states if each["name"] == request.GET.get("state")), overall)
        ink = found["ink"] or {"days": [], "votes": None}
        unmarked = {"No mark": [day["share"] for day in ink["days"]]}
        context |= found | {"overall": overall, "states": states, "area": area}
        context["charts"] = {
            "profile": [_side_by_side(each["title"], each) for each in area["profile"]],
            "spread": histogram("Weights", **found["spread"], axis="Times the state's mean", mark=(1, "mean")),
            "steps": _side_by_side("The vote at each step", found["steps"]),
            "days": bars("No ink mark", [day["label"] for day in ink["days"]], unmarked, number="{:.1%}"),
            "ink": _side_by_side("The vote with and without the ink filter", ink["votes"]),
        }
    return render(request, "surveys/estimates/weights.html", context)


@page(*DESK)
@require_POST
def weigh(request: StudyRequest, study: Study, wave_id: int) -> HttpResponse:
    back = next((name for name in ("tables", "methods-report") if name in request.POST), "weights")
    return redirect(weighing(get_object_or_404(study.waves, pk=wave_id), request.user, back))


@page(*DESK)
def options(request: StudyRequest, study: Study) -> HttpResponse:
    form = OptionsForm(study, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "surveys/estimates/options.html", {"form": form})
    plan = form.save()
    changes = "; ".join(f"{name}: {form.cleaned_data[name]}" for name in form.changed_data)
    audit.record(study, request.user, "Saved the weighting options", changes)
    jobs = [weighing(wave, request.user) for wave in study.waves.filter(analysis__isnull=False)]
    if plan.likelihood_question and not plan.chances:
        messages.info(request, "Now give the chance of voting for each answer.")
        return redirect(study.url("weighting-options"))
    messages.success(request, "The options are saved. Tables and every projection from now on use them.")
    return redirect(jobs[-1] if jobs else study.url("weights"))


@page(*DESK, menu=Menu("Analysis", 30, "Methods report"))
def methods_report(request: StudyRequest, study: Study) -> HttpResponse:
    context = wave_context(request, study)
    if analysis := context["analysis"]:
        overall, *states = analysis.diagnosis["areas"]
        context["statement"] = credits(study) + analysis.statement
        context["profile"] = [_side_by_side(each["title"], each) for each in overall["profile"]]
        context |= {"states": states, "notes": analysis.diagnosis["notes"]}
    return render(request, "surveys/estimates/methods.html", context)


def wave_context(request: StudyRequest, study: Study) -> dict[str, Any]:
    """What wave.html needs: the chosen wave, its analysis if it has one, and whether that is behind the fieldwork."""
    wave = chosen_wave(request, study)
    analysis = Analysis.objects.filter(wave=wave).select_related("snapshot", "wave__study").first()
    counts = dict(Visit.objects.filter(wave=wave).interviews().values_list("status").annotate(n=Count("*")))
    accepted, doubtful = (counts.get(status, 0) for status in (Visit.Status.ACCEPTED, Visit.Status.DOUBTFUL))
    behind = analysis and abs(accepted - analysis.snapshot.interviews) > analysis.snapshot.held_back
    return {"wave": wave, "analysis": analysis, "accepted": accepted, "doubtful": doubtful, "behind": behind}


def weighing(wave: Wave, user: User, back: str = "weights") -> Job:
    call, destination = analyse.given(wave_id=wave.pk), f"{wave.study.url(back)}?wave={wave.pk}"
    return enqueue(wave.study, call, f"Weighting {wave}", user=user, destination=destination)


def _side_by_side(title: str, figures: dict[str, Any] | None) -> Chart | None:
    if figures is None:
        return None
    return bars(title, figures["labels"], dict(figures["series"]), number="{:.1%}", colours=SAMPLE_COLOURS)
