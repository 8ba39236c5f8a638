import base64

from django.db import models

from elections.models import Seat
from foundation.models import Study
from foundation.models.immutable import Immutable


class BallotPaper(Immutable):
    """A seat's ballot as respondents saw it. A version never changes, so a corrected list cannot move votes."""

    seat = models.ForeignKey(Seat, models.PROTECT, related_name="papers")
    number = models.PositiveSmallIntegerField()
    lines = models.JSONField(help_text="One object a candidate: serial, name, party, local_name, symbol (an id).")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["seat", "number"], name="one_paper_a_number")]


class Symbol(Immutable):
    """An election symbol. The latest of a name is in use; earlier ones stay for the papers that showed them."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="symbols")
    name = models.TextField()
    png = models.BinaryField(help_text="Drawn afresh by us, so it holds nothing but pixels.")

    class Meta:
        ordering = ["pk"]

    @property
    def data_url(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png).decode()


class Lettering(models.Model):
    """A candidate's name in the local script, and their symbol. It outlives the candidate's own row."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="lettering")
    serial = models.PositiveSmallIntegerField()
    name = models.TextField(blank=True)
    party = models.TextField()
    local_name = models.TextField(blank=True)
    symbol = models.TextField(blank=True, help_text="A symbol's name. Blank for the symbol named after the party.")
