"""The wave that an analysis page is about."""

from typing import Any

from foundation.access import StudyRequest
from foundation.models import Study
from surveys.models import Analysis


def chosen_wave(request: StudyRequest, study: Study) -> dict[str, Any]:
    """For templates: the wave asked for, or else the one last weighted, with its analysis if it has one."""
    waves = list(study.waves.all())
    analyses = Analysis.objects.filter(wave__study=study).select_related("snapshot", "wave__study").order_by("pk")
    wave = next((each for each in waves if str(each.pk) == request.GET.get("wave")), None)
    analysis = (analyses.filter(wave=wave) if wave else analyses).last()
    wave = wave or (analysis.wave if analysis else waves[-1] if waves else None)
    accepted = wave.visits.accepted().interviews().count() if wave else 0
    return {"waves": waves, "wave": wave, "analysis": analysis, "accepted": accepted}
