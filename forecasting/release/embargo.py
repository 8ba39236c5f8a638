"""Whether a run may be public at this moment. It is asked on release, and again on every public request."""

from datetime import datetime

from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils.dateformat import format as format_date
from django.utils.timezone import now

from elections.models import Booth, Status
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


def out_of_date(embargo: Embargo) -> str:
    """Polls are postponed and repeated, and the embargo must follow them."""
    study, seats = embargo.study, embargo.study.seats.polling()
    booths = Booth.objects.filter(seat__in=seats).exclude(status=Status.CANCELLED)
    undated = Q(status__in=PUT_OFF, poll_date=None)
    if seat := seats.filter(undated | Q(pk__in=booths.filter(undated).values("seat"))).first():
        return f"A poll in {seat} is postponed or to be repeated. Give its new date, or mark it cancelled."
    days = {*seats.values_list(Coalesce("poll_date", "phase__poll_date"), flat=True)} - {None}
    days |= {*booths.exclude(poll_date=None).values_list("poll_date", flat=True)}
    if days and max(days) > study.field_day(embargo.last_poll_closes):
        return f"There is polling on {format_date(max(days), 'j F Y')}, after this last poll. Correct the times."
    if days and min(days) < study.field_day(embargo.first_poll_closes):
        return f"There is polling on {format_date(min(days), 'j F Y')}, before this first poll. Correct the times."
    return ""


def _local(moment: datetime, study: Study) -> str:
    return format_date(moment.astimezone(study.zone), "j F Y, H:i T")
