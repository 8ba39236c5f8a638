from datetime import date

from django.db import models

from elections.models.seats import Seat, Status
from foundation.models import Study


class BoothFrame(models.Model):
    """A state's booth list, as an immutable file. Only the booths drawn from it become rows."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="booth_frames")
    state = models.TextField()
    file = models.FileField(upload_to="frames")
    sha256 = models.CharField(max_length=64)
    booths = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)


class Booth(models.Model):
    seat = models.ForeignKey(Seat, models.PROTECT, related_name="booths")
    segment = models.TextField(blank=True)
    number = models.TextField()
    name = models.TextField(blank=True)
    electors = models.PositiveIntegerField(null=True, blank=True)
    poll_date = models.DateField(null=True, blank=True, help_text="If not its seat's date.")
    status = models.CharField(max_length=12, choices=Status, default=Status.SCHEDULED)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "segment", "number"], name="one_booth_a_number")]

    def __str__(self) -> str:
        return f"{self.number} {self.name}".strip()

    @property
    def votes_on(self) -> date | None:
        return self.poll_date or self.seat.poll_date or self.seat.phase.poll_date


class BoothResult(models.Model):
    """A party's votes in a booth at the previous election."""

    booth = models.ForeignKey(Booth, models.CASCADE, related_name="history")
    party = models.TextField()
    votes = models.FloatField()
