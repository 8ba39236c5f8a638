from django.db import models

from elections.models import Booth, Seat
from foundation.models import Study, User


class Wave(models.Model):
    """One round of fieldwork, with its own sample and questionnaire."""

    class Kind(models.TextChoices):
        POST_POLL = "post_poll", "Post-poll"
        PRE_ELECTION = "pre_election", "Pre-election"
        EXIT_POLL = "exit_poll", "Exit poll"

    study = models.ForeignKey(Study, models.CASCADE, related_name="waves")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.POST_POLL)
    revisits = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, help_text="For a panel.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class SampledBooth(models.Model):
    """A booth in a wave's sample. Each probability is conditional on the stages before it."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        RESERVE = "reserve"
        REPLACED = "replaced"

    wave = models.ForeignKey(Wave, models.CASCADE, related_name="booths")
    booth = models.ForeignKey(Booth, models.PROTECT, related_name="samples")
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    seat_probability = models.FloatField()
    segment_probability = models.FloatField(default=1)
    booth_probability = models.FloatField()
    take = models.PositiveSmallIntegerField(help_text="How many people to draw.")
    interval = models.PositiveSmallIntegerField(null=True, help_text="In an exit poll, every k-th voter is asked.")
    interviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="booths")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wave", "booth"], name="a_booth_once_a_wave")]

    @property
    def probability(self) -> float:
        return self.seat_probability * self.segment_probability * self.booth_probability


class Person(models.Model):
    """Someone drawn from a booth's voter list."""

    booth = models.ForeignKey(SampledBooth, models.CASCADE, related_name="people")
    probability = models.FloatField(help_text="Given the booth.")
    serial = models.PositiveIntegerField(null=True)
    name = models.TextField(blank=True)
    relative = models.TextField(blank=True)
    house = models.TextField(blank=True)
    voter_id = models.TextField(blank=True)
    age = models.PositiveSmallIntegerField(null=True)
    sex = models.CharField(max_length=8, blank=True, help_text="female, male, other or blank.")
    earlier = models.ForeignKey("self", models.RESTRICT, null=True, help_text="In a panel, the same person before.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["booth", "serial"], name="one_person_a_serial")]


class Area(models.Model):
    """A state, or one seat of it, that a supervisor looks after."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="areas")
    supervisor = models.ForeignKey(User, models.PROTECT, related_name="areas")
    state = models.TextField()
    seat = models.ForeignKey(Seat, models.CASCADE, null=True)
