from datetime import date

from django.db import models

from foundation.dates import plausible_year
from foundation.models import Study


class Status(models.TextChoices):
    SCHEDULED = "scheduled"
    POSTPONED = "postponed"
    REPOLL = "repoll", "To be repeated"
    CANCELLED = "cancelled"


PUT_OFF = (Status.POSTPONED, Status.REPOLL)


class Phase(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="phases")
    number = models.PositiveSmallIntegerField()
    poll_date = models.DateField(null=True, blank=True, validators=[plausible_year])
    closed_at = models.DateTimeField(null=True, help_text="A closed phase still accepts late interviews.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_phase_a_number")]

    def __str__(self) -> str:
        return f"Phase {self.number}"


class SeatQuerySet(models.QuerySet["Seat"]):
    def polling(self) -> "SeatQuerySet":
        return self.exclude(status=Status.CANCELLED)

    def states(self) -> list[str]:
        return sorted(self.order_by().values_list("state", flat=True).distinct())

    def names(self) -> dict[tuple[str, str], str]:
        """By state and number."""
        return {(state, number): name for state, number, name in self.values_list("state", "number", "name")}


class Seat(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="seats")
    state = models.TextField()
    number = models.TextField()
    name = models.TextField(blank=True)
    reservation = models.TextField(blank=True)
    region = models.TextField(blank=True)
    locality = models.TextField(blank=True)
    electors = models.PositiveIntegerField(null=True, blank=True)
    phase = models.ForeignKey(Phase, models.RESTRICT, related_name="seats")
    poll_date = models.DateField(
        null=True, blank=True, validators=[plausible_year], help_text="If not its phase's date."
    )
    status = models.CharField(max_length=12, choices=Status, default=Status.SCHEDULED)
    provisional = models.BooleanField(default=False, help_text="The candidates are not final yet.")

    objects = SeatQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "state", "number"], name="one_seat_a_number")]

    def __str__(self) -> str:
        return f"{self.name or self.number}, {self.state}"

    @property
    def votes_on(self) -> date | None:
        return self.poll_date or self.phase.poll_date


class Candidate(models.Model):
    """A line of the ballot as it stands today. Rows may be replaced, so nothing else points at one."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="candidates")
    serial = models.PositiveSmallIntegerField(help_text="The place on the ballot.")
    name = models.TextField(blank=True)
    party = models.TextField()
    alliance = models.TextField(blank=True)

    class Meta:
        ordering = ["seat_id", "serial"]
        constraints = [models.UniqueConstraint(fields=["seat", "serial"], name="one_candidate_a_serial")]
