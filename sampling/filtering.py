"""The filter above every list of sampled booths."""

from django import forms
from django.db.models import Exists, OuterRef, QuerySet

from foundation.access import StudyRequest
from foundation.models import Role, User
from sampling.areas import booths_for
from sampling.models import SampledBooth, Wave

NOBODY = "nobody"


class BoothFilter(forms.Form):
    """A value that is not on offer is ignored. The wave is the latest in the field, unless another is asked for."""

    def __init__(self, request: StudyRequest, booths: QuerySet[SampledBooth]) -> None:
        in_field = request.study.waves.filter(Exists(booths.filter(wave=OuterRef("pk"))))
        waves = {str(wave.pk): wave for wave in in_field.reverse()}
        self.chosen_wave: Wave | None = waves.get(request.GET.get("wave", ""), next(iter(waves.values()), None))
        self.of_wave = booths.filter(wave=self.chosen_wave, status=SampledBooth.Status.ACTIVE)
        states = self.of_wave.values_list("booth__seat__state", flat=True).distinct()
        interviewers = User.objects.filter(pk__in=self.of_wave.values("interviewer")).order_by("name")
        self.offered = choices = {
            "wave": {key: wave.name for key, wave in waves.items()},
            "state": {"": "All"} | {state: state for state in sorted(states)},
            "phase": {"": "All"} | {str(phase.number): str(phase.number) for phase in request.study.phases.all()},
            "interviewer": {"": "Anyone", NOBODY: "Nobody"} | {str(user.pk): str(user) for user in interviewers},
        }
        super().__init__(
            initial={name: request.GET[name] for name in choices if request.GET.get(name) in choices[name]}
        )
        for name, offered in choices.items():
            self.fields[name] = forms.ChoiceField(
                choices=offered, required=False, widget=forms.Select({"data-submit": ""})
            )

    @property
    def booths(self) -> QuerySet[SampledBooth]:
        lookups = {"state": "booth__seat__state", "phase": "booth__seat__phase__number", "interviewer": "interviewer"}
        wanted = {lookup: self.initial[name] for name, lookup in lookups.items() if self.initial.get(name)}
        if wanted.get("interviewer") == NOBODY:
            wanted["interviewer"] = None
        return self.of_wave.filter(**wanted)


def booths_in_view(request: StudyRequest) -> QuerySet[SampledBooth]:
    """For pages that show no names: a director has every booth, and a supervisor those in their area."""
    if Role.DIRECTOR in request.roles:
        return SampledBooth.objects.filter(wave__study=request.study)
    return booths_for(request.user, request.study)
