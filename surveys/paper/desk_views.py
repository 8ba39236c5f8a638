"""Keying a paper questionnaire. It bears the person and the slip's code, so a supervisor keys it, never a clerk."""

import uuid
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from foundation import audit
from foundation.access import StudyRequest, page
from foundation.dates import date_input
from foundation.errors import InputError
from foundation.models import Role, Study, User
from foundation.responses import paged
from sampling.areas import booths_for
from sampling.models import Person, SampledBooth, Wave
from surveys.ballots.keys import KeyAway
from surveys.intake.batch import Sender
from surveys.intake.receiving import receive
from surveys.intake.records import read_record
from surveys.models import FormVersion, Ink, Outcome, Visit
from surveys.paper import slips
from surveys.paper.codes import BLANK
from surveys.paper.matching import attach_marks, naming_a_slip

ANSWERED = (Outcome.INTERVIEWED, Outcome.PARTIAL)
# The first two are numbered as the consent question's Yes and No.
OUTCOMES = list(dict.fromkeys([Outcome.INTERVIEWED, Outcome.REFUSED, *Outcome]))
VOTED = {"true": True, "false": False}
PRINTED_INK = [choice for choice in Ink.choices if choice[0] != Ink.NOT_ASKED]
UNCHOSEN, LEFT_BLANK = ("", "Choose…"), (BLANK, f"{BLANK}. Blank on the paper")


def _numbered(choices: Iterable[tuple[str, Any]]) -> list[tuple[str, str]]:
    """As on the printed questionnaire. The page's script reads each choice's number from its label."""
    return [(value, f"{number}. {label}") for number, (value, label) in enumerate(choices, 1)]


def _listed(person: Person, interviewed: bool) -> str:
    name = f"{person.name} (already interviewed)" if interviewed else person.name
    return f"{person.serial}. {name}" if person.serial else name


class VisitForm(forms.Form):
    """What the phone's fixed screens ask. The questionnaire's own answers are put in `answers` by keying.js."""

    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    answers = forms.JSONField(widget=forms.HiddenInput, required=False)
    person = forms.TypedChoiceField(coerce=int, empty_value=None)
    interviewer = forms.ModelChoiceField(User.objects.none(), empty_label=None)
    day = forms.DateField(widget=date_input())
    outcome = forms.ChoiceField(choices=_numbered((outcome.value, outcome.label) for outcome in OUTCOMES))
    voted = forms.ChoiceField(
        label="Did you vote?",
        choices=[UNCHOSEN, *_numbered([("true", "Yes"), ("false", "No"), ("unsaid", "No answer")]), LEFT_BLANK],
        required=False,
    )
    ink = forms.ChoiceField(label="Ink mark", choices=[UNCHOSEN, *_numbered(PRINTED_INK), LEFT_BLANK], required=False)
    slip = forms.CharField(
        label="Code on the ballot slip",
        required=False,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off"}),
    )

    def __init__(self, booth: SampledBooth, keyer: User, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self.booth, self.study = booth, booth.wave.study
        done = set(booth.visits.real().interviews().values_list("person", flat=True))
        people = [(person.pk, _listed(person, person.pk in done)) for person in booth.people.order_by("serial")]
        interviewers = self.study.memberships.filter(role=Role.INTERVIEWER).values("user")
        credited = User.objects.filter(Q(pk__in=interviewers) | Q(pk=keyer.pk)).order_by("name")
        self.fields["interviewer"].queryset = credited  # type: ignore[attr-defined]
        self.fields["person"].choices = [UNCHOSEN, *people]  # type: ignore[attr-defined]
        if booth.wave.kind == Wave.Kind.EXIT_POLL:
            del self.fields["person"]
        if booth.wave.kind != Wave.Kind.POST_POLL:
            del self.fields["voted"], self.fields["ink"]
        elif not self.study.inked:
            del self.fields["ink"]

    def is_answered(self) -> bool:
        return self.data.get("outcome") in ANSWERED

    def clean_day(self) -> date:
        if not date(2000, 1, 1) <= self.cleaned_data["day"] <= self.study.field_day(timezone.now()):
            raise forms.ValidationError("That day has not come yet, or its year is mistyped.")
        return self.cleaned_data["day"]

    def clean_slip(self) -> str:
        if self.cleaned_data["slip"] in ("", BLANK) or not self.is_answered():
            return self.cleaned_data["slip"]
        advice = f"If the paper really says so, type {BLANK}: the interview is then kept without a vote."
        try:
            slip = slips.find(self.study, self.cleaned_data["slip"])
        except InputError as error:
            raise forms.ValidationError(f"{error} {advice}") from error
        if slip.batch.paper.seat_id != self.booth.booth.seat_id:
            raise forms.ValidationError(f"That slip was printed for another seat. {advice}")
        return slip.code

    def clean(self) -> None:
        """Whether an interview's vote counts rests on these boxes, so a hasty Enter must not pass over one."""
        for name in ("voted", "ink", "slip"):
            if self.cleaned_data.get(name) == BLANK:
                self.cleaned_data[name] = ""
            elif self.cleaned_data.get(name) == "" and self.cleaned_data.get("outcome") == Outcome.INTERVIEWED:
                self.add_error(name, f"Key what the paper says, or {BLANK} if it is blank.")

    def record(self, version: FormVersion) -> dict[str, Any]:
        """As a phone would send it."""
        given = self.cleaned_data
        # Paper has no time of day. The day's first moment is never in the future.
        started_at = datetime.combine(given["day"], time(), self.study.zone).isoformat()
        record = {"id": str(given["id"]), "booth": self.booth.pk, "person": given.get("person")}
        record |= {"outcome": given["outcome"], "started_at": started_at}
        if given["outcome"] in ANSWERED:
            voted = self.booth.wave.kind == Wave.Kind.EXIT_POLL or VOTED.get(given.get("voted", ""))
            record |= {"form": version.pk, "answers": given["answers"] or {}, "slip": given["slip"]}
            unasked = Ink.NOT_ASKED.value if self.booth.wave.kind == Wave.Kind.POST_POLL else ""
            record |= {"voted": voted, "ink": given.get("ink", unasked)}
        return record


@page(Role.SUPERVISOR)
def desk_booths(request: StudyRequest, study: Study) -> HttpResponse:
    booths = booths_for(request.user, study).filter(status=SampledBooth.Status.ACTIVE)
    if sought := request.GET.get("q", "").strip():
        booths = booths.filter(
            Q(booth__number=sought) | Q(booth__name__icontains=sought) | Q(booth__seat__name__icontains=sought)
        )
    booths = booths.select_related("wave", "booth__seat__state", "interviewer").order_by("-wave", "booth__seat", "pk")
    shown = paged(request, booths, 50)
    interviews = Visit.objects.real().interviews().filter(booth__in=[booth.pk for booth in shown])
    done = dict(interviews.values_list("booth").annotate(Count("booth")))
    rows = [(booth, done.get(booth.pk, 0)) for booth in shown]
    return render(request, "surveys/paper/booths.html", {"page": shown, "rows": rows, "sought": sought})


@page(Role.SUPERVISOR)
def key_questionnaire(request: StudyRequest, study: Study, booth_id: int) -> HttpResponse:
    booth = get_object_or_404(booths_for(request.user, study), pk=booth_id)
    numbers = list(booth.wave.forms.values_list("number", flat=True))
    if not numbers:
        raise InputError(f"{booth.wave} has no questionnaire yet.")
    number = next((number for number in numbers if str(number) == request.GET.get("version")), numbers[-1])
    version = booth.wave.forms.get(number=number)
    # A pile of papers from one booth mostly shares its day.
    initial = {"interviewer": booth.interviewer_id or request.user.pk, "day": request.GET.get("day")}
    form = VisitForm(booth, request.user, request.POST or None, initial)
    if form.is_valid():
        _keep(request, form, version)
        return redirect(f"{request.path}?version={number}&day={form.cleaned_data['day']}")
    context = {"booth": booth, "form": form, "version": version, "numbers": numbers}
    return render(request, "surveys/paper/questionnaire.html", context)


def _keep(request: StudyRequest, form: VisitForm, version: FormVersion) -> None:
    record = form.record(version)
    try:
        read_record(record)
    except ValueError as error:
        raise InputError(f"The answers could not be read: {error}") from error
    status = receive([record], Sender(form.study, form.cleaned_data["interviewer"], desk=True))[0]["status"]
    if status == "stored":
        audit.record(form.study, request.user, "Keyed a paper questionnaire", f"Booth {form.booth.booth}")
    if record.get("slip"):
        with suppress(KeyAway):  # the next snapshot attaches whatever is left
            attach_marks(form.study, record["slip"])
    if status == "conflict":
        messages.warning(request, "This page had already been saved with other answers. Both are kept for review.")
        return
    visit = Visit.objects.get(pk=record["id"])
    flagged = f"flagged for review. {' '.join(visit.flags.values())}" if visit.flags else ""
    if loss := _why_no_vote(visit, form):
        messages.warning(request, f"Kept, but {loss}{f' It is {flagged}' if flagged else ''}")
    elif flagged:
        messages.warning(request, f"Saved, and {flagged}")
    else:
        messages.success(request, "Saved. Key the next one.")


def _why_no_vote(visit: Visit, form: VisitForm) -> str:
    """What in the keying keeps a vote from counting, if anything does."""
    if visit.slip and naming_a_slip(form.study).filter(slip=visit.slip).exclude(pk=visit.pk).exists():
        return "neither vote counts while another interview has the same slip code. Both are under Slips to trace."
    if visit.outcome != Outcome.INTERVIEWED:
        return "the vote on its slip does not count, since the interview was broken off." if visit.slip else ""
    if not visit.slip:
        return "without a vote, since it has no slip code."
    if "ink" in form.fields and not visit.ink:
        return "its vote cannot count, since the ink mark was left blank."
    if visit.ink == Ink.NOT_ASKED and visit.voted is False:
        return "its vote does not count, since the person says that they did not vote."
    return ""
