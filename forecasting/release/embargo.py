"""Whether a run may be public at this moment. It is asked on release, and again on every public request."""

from datetime import datetime

from django.db.models import Max, Min
from django.db.models.functions import Coalesce
from django.utils.dateformat import format as format_date
from django.utils.timezone import now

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
    study, day = embargo.study, Coalesce("poll_date", "phase__poll_date")
    polls = study.seats.polling().aggregate(first=Min(day), last=Max(day))
    if polls["last"] and polls["last"] > study.field_day(embargo.last_poll_closes):
        return f"A seat polls on {format_date(polls['last'], 'j F Y')}, after this last poll. Correct the times."
    if polls["first"] and polls["first"] < study.field_day(embargo.first_poll_closes):
        return f"A seat polls on {format_date(polls['first'], 'j F Y')}, before this first poll. Correct the times."
    return ""


def _local(moment: datetime, study: Study) -> str:
    return format_date(moment.astimezone(study.zone), "j F Y, H:i T")
