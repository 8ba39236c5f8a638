"""What the database knows of the booths, people and forms that a batch of records names, in a few queries."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Subquery
from django.db.models.functions import Coalesce

from foundation.models import Study, User
from sampling.models import Person, SampledBooth
from surveys.models import BallotPaper, FormVersion, SetAside, Visit
from surveys.questionnaires.validation import secret_names

SCALE_CHOICES = 3  # fewer, and a run of the same answer is ordinary


class BoothFacts(NamedTuple):
    wave: int
    kind: str
    status: str
    interviewer: int | None
    seat: int
    poll_date: date | None
    latest_form: int | None
    set_aside: bool  # the sender's work


class PersonFacts(NamedTuple):
    booth: int
    age: int | None
    sex: str
    interviewed: bool


@dataclass(frozen=True)
class FormFacts:
    version: FormVersion
    latest: bool
    secret: frozenset[str]
    asked: frozenset[str]
    scales: dict[str, dict[str, int]]  # each single-choice question's codes, and their positions


def booth_facts(study: Study, sender: User, ids: Collection[int]) -> dict[int, BoothFacts]:
    rows = SampledBooth.objects.filter(wave__study=study, pk__in=ids).values_list(
        *["pk", "wave", "wave__kind", "status", "interviewer", "booth__seat"],
        Coalesce("booth__poll_date", "booth__seat__poll_date", "booth__seat__phase__poll_date"),
        Subquery(FormVersion.objects.filter(wave=OuterRef("wave")).order_by("-number").values("pk")[:1]),
        Exists(SetAside.objects.filter(study=study, interviewer=sender)),
    )
    return {pk: BoothFacts(*facts) for pk, *facts in rows}


def person_facts(ids: Collection[int]) -> dict[int, PersonFacts]:
    interviewed = Exists(Visit.objects.accepted().interviews().filter(person=OuterRef("pk")))
    rows = Person.objects.filter(pk__in=ids).values_list("pk", "booth", "age", "sex", interviewed)
    return {pk: PersonFacts(*facts) for pk, *facts in rows}


def paper_seats(ids: Collection[int]) -> dict[int, int]:
    return dict(BallotPaper.objects.filter(pk__in=ids).values_list("pk", "seat"))


def form_facts(study: Study, booth: BoothFacts, form_id: int | None) -> FormFacts | None:
    """The named version of the booth's questionnaire, if there is one."""
    if form_id is None:
        return None
    try:
        return _form_facts(study.created_at, booth.wave, form_id, form_id == booth.latest_form)
    except FormVersion.DoesNotExist:
        return None


@lru_cache(maxsize=64)
def _form_facts(study_created: datetime, wave: int, form_id: int, latest: bool) -> FormFacts:
    """Versions never change, so they can be cached. The study's birth time tells apart databases that reuse an id."""
    version = FormVersion.objects.get(wave=wave, pk=form_id)
    questions, lists = version.definition["questions"], version.definition["lists"]
    scales = {
        question["name"]: {choice["name"]: position for position, choice in enumerate(lists[question["list"]])}
        for question in questions
        if question["type"] == "select_one" and len(lists[question["list"]]) >= SCALE_CHOICES
    }
    asked = frozenset(question["name"] for question in questions if question["type"] != "calculate")
    return FormFacts(version, latest, frozenset(secret_names(version)), asked, scales)
