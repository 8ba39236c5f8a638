"""How far the fieldwork has come, booth by booth. It reads outcomes only, never an answer."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import Field, Func, OuterRef, QuerySet, Subquery

from elections.models import Booth, Seat, Status
from sampling.models import Person, SampledBooth, Wave
from surveys.models import Visit


class Progress(NamedTuple):
    """Of one booth or of many. `left` counts people not yet tried, and `late` overdue booths with some left."""

    due: date | None = None
    """The first last day of the booths that are not finished."""
    booths: int = 0
    people: int = 0
    interviews: int = 0
    left: int = 0
    late: int = 0
    without_list: int = 0
    unassigned: int = 0

    @property
    def tried(self) -> int:
        return self.people - self.left


class BoothProgress(NamedTuple):
    booth: int
    state: str
    phase: int
    interviewer: int | None
    progress: Progress


class Timing(NamedTuple):
    state: str
    phase: int
    last_day: date | None
    cancelled: bool


def by_booth(wave: Wave, booths: QuerySet[SampledBooth], today: date) -> list[BoothProgress]:
    """Each count is answered from an index. A visit that was rejected or set aside has to be made again."""
    exit_poll, visits = wave.kind == Wave.Kind.EXIT_POLL, Visit.objects.standing()
    counts = _count(Person.objects.all()), _count(visits, "*" if exit_poll else "DISTINCT person_id")
    rows = booths.values_list("pk", "booth", "booth__seat", "interviewer", "take", *counts, _count(visits.interviews()))
    of_seats, of_booths = _timings(wave)
    found = []
    for key, booth, seat, interviewer, take, drawn, tried, interviews in rows:
        state, phase, last_day, cancelled = of_booths.get(booth) or of_seats[seat]
        people, tried = drawn or take, max(tried, interviews)  # an imported interview may name nobody
        overdue = last_day is not None and today > last_day
        if cancelled or tried > people or (exit_poll and tried and overdue):
            people = tried  # nobody more is to come
        left, without_list = people - tried, not (exit_poll or drawn)
        due, late = (last_day, overdue) if left else (None, False)
        progress = Progress(due, 1, people, interviews, left, late, without_list, interviewer is None)
        found.append(BoothProgress(key, state, phase, interviewer, progress))
    return found


def total(booths: Iterable[BoothProgress]) -> Progress:
    due, *counts = zip(Progress(), *(booth.progress for booth in booths), strict=True)
    return Progress(min(filter(None, due), default=None), *map(sum, counts))


def _count(rows: QuerySet, what: str = "*") -> Subquery:
    """Of each booth's own rows. A plain Field spares Django converting every number."""
    counted = Func(template=f"COUNT({what})", output_field=Field())
    return Subquery(rows.filter(booth=OuterRef("pk")).values_list(counted))


def _timings(wave: Wave) -> tuple[dict[int, Timing], dict[int, Timing]]:
    """Of every seat, and of the few booths with a date or a status of their own."""

    def timing(seat: Seat, poll_date: date | None, *statuses: str) -> Timing:
        cancelled = Status.CANCELLED in statuses
        last_day = None if cancelled or Status.POSTPONED in statuses else wave.last_day(poll_date)
        return Timing(seat.state.name, seat.phase.number, last_day, cancelled)

    seats = wave.study.seats.prefetch_related("phase")
    apart = Booth.objects.filter(seat__study=wave.study).exclude(poll_date=None, status=Status.SCHEDULED)
    return (
        {seat.pk: timing(seat, seat.votes_on, seat.status) for seat in seats},
        {
            b.pk: timing(b.seat, b.votes_on, b.status, b.seat.status)
            for b in apart.select_related("seat__phase", "seat__state")
        },
    )
