from django.db import models

from foundation.models import Study


class PastResult(models.Model):
    """A candidate's votes at the previous election, on that election's boundaries."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="past_results")
    state = models.TextField()
    seat = models.TextField()
    name = models.TextField(blank=True)
    candidate = models.TextField(blank=True)
    party = models.TextField()
    alliance = models.TextField(blank=True)
    votes = models.PositiveIntegerField()


class CensusShare(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="census")
    state = models.TextField()
    variable = models.TextField()
    category = models.TextField()
    share = models.FloatField()
