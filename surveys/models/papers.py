from django.db import models

from elections.models import Seat


class BallotPaper(models.Model):
    """A seat's ballot as respondents saw it. A version never changes, so a corrected list cannot move votes."""

    seat = models.ForeignKey(Seat, models.PROTECT, related_name="papers")
    number = models.PositiveSmallIntegerField()
    lines = models.JSONField(help_text="One object a candidate, with at least serial, name and party.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["seat", "number"], name="one_paper_a_number")]
