import uuid
from datetime import UTC, datetime, timedelta

from django.db import models
from django.urls import reverse

from forecasting.models.runs import Run
from foundation.models import Study, User

AFTER_LAST_POLL = timedelta(minutes=30)
BEFORE_FIRST_POLL = timedelta(hours=48)


class Embargo(models.Model):
    """The ban on publishing, under sections 126 and 126A of the Representation of the People Act."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="embargo")
    first_poll_closes = models.DateTimeField("the first poll closes")
    last_poll_closes = models.DateTimeField("the last poll closes")
    notified_end = models.DateTimeField(
        "the ban ends, as the Commission has notified",
        null=True,
        blank=True,
        help_text="Until this is filled in, only pre-election runs can be released.",
    )

    # The sums are done in UTC, where an hour is an hour even on the night that the clocks change.
    @property
    def begins(self) -> datetime:
        return self.first_poll_closes.astimezone(UTC) - BEFORE_FIRST_POLL

    @property
    def ends(self) -> datetime | None:
        earliest = self.last_poll_closes.astimezone(UTC) + AFTER_LAST_POLL
        return max(self.notified_end, earliest) if self.notified_end else None


class Release(models.Model):
    """A run that partners may see and, once it is released, the public."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="release")
    in_place_of = models.OneToOneField(
        Run, models.SET_NULL, null=True, related_name="shared_as", help_text="The run that would have given votes away."
    )
    token = models.UUIDField(default=uuid.uuid4, unique=True)
    statement = models.JSONField(help_text="The methods statement, as headings and text.")
    shared_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    shared_at = models.DateTimeField(auto_now_add=True)
    released_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("public-run", args=[self.token])
