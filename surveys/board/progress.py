"""How far the fieldwork has come, booth by booth. It reads outcomes only, never an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Coalesce

from elections.models import Status
from sampling.models import Person, SampledBooth, Wave
from surveys.models import Outcome, Visit

COUNTED = (Visit.Status.ACCEPTED, Visit.Status.DOUBTFUL)
NOT_VOTING = (Status.POSTPONED, Status.CANCELLED)


@dataclass(slots=True)
class Progress:
    """Of one booth or of many. `left` counts people not yet tried, and `late` overdue booths with some left."""

    booths: int = 0
    people: int = 0
    interviews: int = 0
    left: int = 0
    late: int = 0
    without_list: int = 0
    unassigned: int = 0
    due: date | None = None
    """The first last day of those booths that are not finished."""

    @property
    def visited(self) -> int:
        return self.people - self.left


@dataclass(slots=True)
class BoothProgress:
    booth: int
    state: str
    phase: int
    interviewer: int | None
    progress: Progress


def by_booth(wave: Wave, booths: QuerySet[SampledBooth], today: date) -> list[BoothProgress]:
    """Three queries, each answered from an index. Visits that were rejected or set aside have to be done again."""
    keys, exit_poll = booths.values("pk"), wave.kind == Wave.Kind.EXIT_POLL
    drawn = dict(Person.objects.filter(booth__in=keys).values_list("booth").annotate(Count("pk")))
    visits = Visit.objects.filter(booth__in=keys, status__in=COUNTED).values_list("booth")
    met = Count("*") if exit_poll else Count("person", distinct=True)
    done = {row[0]: row[1:] for row in visits.annotate(met=met, n=Count("outcome", Q(outcome=Outcome.INTERVIEWED)))}
    rows = booths.values_list(
        *("pk", "booth__seat__state", "booth__seat__phase__number", "interviewer", "take"),
        *("booth__status", "booth__seat__status"),
        Coalesce("booth__poll_date", "booth__seat__poll_date", "booth__seat__phase__poll_date"),
    )
    found = []
    for key, state, phase, interviewer, take, status, seat_status, poll_date in rows:
        visited, interviews = done.get(key, (0, 0))
        last_day = None if status in NOT_VOTING or seat_status in NOT_VOTING else wave.last_day(poll_date)
        overdue = last_day is not None and today > last_day
        people = drawn.get(key, take)
        if Status.CANCELLED in (status, seat_status) or (exit_poll and visited and (overdue or visited > people)):
            people = visited  # nobody more is to come
        left = max(people - visited, 0)
        progress = Progress(
            booths=1,
            people=people,
            interviews=interviews,
            left=left,
            late=overdue and left > 0,
            without_list=not exit_poll and key not in drawn,
            unassigned=interviewer is None,
            due=last_day if left else None,
        )
        found.append(BoothProgress(key, state, phase, interviewer, progress))
    return found


def total(booths: Iterable[BoothProgress]) -> Progress:
    whole = Progress()
    for booth in booths:
        part = booth.progress
        whole.booths += 1
        whole.people += part.people
        whole.interviews += part.interviews
        whole.left += part.left
        whole.late += part.late
        whole.without_list += part.without_list
        whole.unassigned += part.unassigned
        whole.due = min(whole.due, part.due) if whole.due and part.due else whole.due or part.due
    return whole
