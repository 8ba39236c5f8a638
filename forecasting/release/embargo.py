"""Whether a run may be public at this moment. It is asked on release, and again on every public request."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils.dateformat import format as format_date
from django.utils.timezone import now

from elections.models import Booth, Seat, Status
from elections.models.seats import PUT_OFF
from forecasting.models import Embargo, Run
from foundation.models import Study


def obstacle(run: Run) -> str:
    """Why the run may not be public now, or "" if it may."""
    study = run.study
    embargo = Embargo.objects.filter(study=study).first()
    if embargo is None:
        return "Give the times at which the first and last polls close."
    if mismatch := out_of_date(embargo):
        return mismatch
    if not run.after_voting and now() < embargo.begins:
        return ""
    if embargo.ends is None:
        return "Give the time at which the ban ends, as the Commission has notified it."
    return f"Nothing may be published until {_local(embargo.ends, study)}." if now() < embargo.ends else ""


def obstacles(runs: Sequence[Run]) -> list[str]:
    """The obstacle of each of a study's runs, asked once for each kind."""
    found = {kind: obstacle(run) for kind, run in {run.after_voting: run for run in runs}.items()}
    return [found[run.after_voting] for run in runs]


def out_of_date(embargo: Embargo) -> str:
    """Polls are postponed and repeated, and the embargo must follow them."""
    study, seats = embargo.study, embargo.study.seats.polling()
    booths = Booth.objects.filter(seat__in=seats).exclude(status=Status.CANCELLED)
    undated = Q(status__in=PUT_OFF, poll_date=None)
    if poll := seats.filter(undated).first() or booths.filter(undated).first():
        return (
            f"The poll {_place(poll)} is {poll.get_status_display().lower()}. "
            "Under Seats and candidates, give its new date or mark it cancelled."
        )
    first, last = study.field_day(embargo.first_poll_closes), study.field_day(embargo.last_poll_closes)
    outside = seats.alias(day=Coalesce("poll_date", "phase__poll_date")).filter(Q(day__lt=first) | Q(day__gt=last))
    poll = outside.first() or booths.filter(Q(poll_date__lt=first) | Q(poll_date__gt=last)).first()
    if poll and (day := poll.votes_on):
        where = f"{_place(poll)} on {format_date(day, 'j F Y')}"
        side = "after the last" if day > last else "before the first"
        return f"There is polling {where}, {side} poll of the embargo. Correct its times, or that date."
    return ""


def _place(poll: Seat | Booth) -> str:
    return f"at booth {poll.number} of {poll.seat}" if isinstance(poll, Booth) else f"in {poll}"


def _local(moment: datetime, study: Study) -> str:
    return format_date(moment.astimezone(study.zone), "j F Y, H:i T")
