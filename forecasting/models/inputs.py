from django.db import models

from elections.models import House
from foundation.models import Study


class Bloc(models.Model):
    """Parties and alliances that might govern together."""

    house = models.ForeignKey(House, models.CASCADE, related_name="blocs")
    name = models.CharField(max_length=100)
    members = models.JSONField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["house", "name"], name="one_bloc_a_name")]


class SeatMap(models.Model):
    """Only numbers are kept from an uploaded map, so it can carry no script."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="seat_map")
    height = models.PositiveIntegerField()
    shapes = models.JSONField(help_text="State, seat and SVG path.")


class BackTest(models.Model):
    """The swing model on the true shares of a past election, and the coefficients that fit it best."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="back_test")
    file_name = models.TextField()
    findings = models.JSONField()
