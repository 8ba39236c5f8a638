from django.db import models

from sampling.models import Wave


class FormVersion(models.Model):
    """A wave's questionnaire, compiled. A version never changes."""

    wave = models.ForeignKey(Wave, models.CASCADE, related_name="forms")
    number = models.PositiveSmallIntegerField()
    definition = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["wave", "number"], name="one_form_a_number")]
