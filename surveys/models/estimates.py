import msgspec
from django.db import models

from elections.models import State
from foundation.models import Study
from sampling.models import Wave
from surveys.ballots.fields import EncryptedJSONField
from surveys.models.ballots import Snapshot
from surveys.stats.options import Weighting


class WeightingPlan(models.Model):
    """How a study's interviews are weighted, for tables and projections alike."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="weighting_plan")
    nonresponse = models.BooleanField(default=True)
    raking = models.JSONField(default=dict, help_text="The fields of a Weighting.")
    to_turnout = models.BooleanField(default=False)
    to_result = models.BooleanField(default=False)
    likelihood_question = models.TextField(blank=True)
    chances = models.JSONField(default=dict, help_text="Of voting, for each answer to that question.")

    @classmethod
    def of(cls, study: Study) -> "WeightingPlan":
        return cls.objects.filter(study=study).first() or cls(study=study)

    @property
    def weighting(self) -> Weighting:
        return msgspec.convert(self.raking, Weighting)


class OfficialTurnout(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="turnouts")
    state = models.ForeignKey(State, models.RESTRICT, related_name="+")
    sex = models.CharField(max_length=8)
    turnout = models.FloatField()


class Analysis(models.Model):
    """A wave or the pooled waves, as last weighted. Its coded rows and replicate weights are in an encrypted file."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="analyses")
    wave = models.OneToOneField(Wave, models.CASCADE, null=True, related_name="analysis")
    snapshots = models.ManyToManyField(Snapshot, related_name="+")
    stamps = models.JSONField(default=dict, help_text="Of its inputs, to tell when they have changed.")
    created_at = models.DateTimeField(auto_now_add=True)
    items = models.JSONField(help_text="What can be tabulated: each one's name and label.")
    diagnosis = EncryptedJSONField()
    statement = models.JSONField(help_text="The methods, as pairs of heading and text.")
    file = models.FileField(upload_to="analyses")
    book = models.FileField(upload_to="books", blank=True)

    @property
    def interviews(self) -> int:
        return self.diagnosis["areas"][0]["interviews"]
