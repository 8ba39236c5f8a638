"""Tables, for programs."""

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from foundation.access import DESK
from foundation.api.endpoint import Endpoint, valid
from foundation.api.jobs import JobSerializer
from surveys.estimates.fieldwork import Fieldwork
from surveys.estimates.stamps import table_changes
from surveys.estimates.subjects import Subject
from surveys.estimates.table_views import table_of
from surveys.estimates.views import weighing
from surveys.models import Analysis


class ItemSerializer(serializers.Serializer):
    name = serializers.CharField()
    text = serializers.CharField()


class StoredSerializer(serializers.Serializer):
    """Of figures that come from the `analysis` in the context."""

    changed = serializers.SerializerMethodField(help_text="The inputs that have changed since the weighting.")

    def get_changed(self, _: object) -> list[str]:
        analysis = self.context["analysis"]
        return table_changes(analysis.stamps, Fieldwork(analysis.study), analysis.wave)


class WeightsSerializer(StoredSerializer):
    weighted_at = serializers.DateTimeField(source="created_at")
    interviews = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField(), source="diagnosis.notes")
    items = serializers.SerializerMethodField(help_text="What can be tabulated.")

    @extend_schema_field(ItemSerializer(many=True))
    def get_items(self, analysis: Analysis) -> list[dict[str, str]]:
        return [{"name": name, "text": label} for name, label in analysis.items]


class TableQuerySerializer(serializers.Serializer):
    item = serializers.CharField(default="vote", help_text="The name of the item in the rows.")
    by = serializers.CharField(default="", allow_blank=True, help_text="The name of the item in the columns.")
    state = serializers.CharField(default="", allow_blank=True)
    phase = serializers.CharField(default="", allow_blank=True)


class FigureSerializer(serializers.Serializer):
    estimate = serializers.FloatField()
    error = serializers.FloatField(allow_null=True, help_text="Null where the booths are too few to tell.")
    low = serializers.FloatField(allow_null=True, help_text="Of the 95% interval.")
    high = serializers.FloatField(allow_null=True)


class ColumnSerializer(serializers.Serializer):
    heading = serializers.CharField(source="label")
    people = serializers.IntegerField(allow_null=True, help_text="Null if withheld.")
    withheld = serializers.BooleanField(help_text="It has no figures, since they would tell of fewer than 30 people.")
    effective_size = serializers.FloatField(allow_null=True)
    shares = FigureSerializer(many=True, help_text="One for each answer.")
    mean = FigureSerializer(allow_null=True)


class RaoScottSerializer(serializers.Serializer):
    statistic = serializers.FloatField()
    numerator_freedom = serializers.FloatField()
    denominator_freedom = serializers.FloatField()
    p_value = serializers.FloatField()


class TableSerializer(StoredSerializer):
    title = serializers.CharField()
    base = serializers.CharField()
    answers = serializers.ListField(child=serializers.CharField())
    columns = ColumnSerializer(many=True, help_text="The first is everyone in the table.")
    test = RaoScottSerializer(allow_null=True)
    notes = serializers.ListField(child=serializers.CharField())


class Weights(Endpoint):
    roles = DESK

    @extend_schema(responses=WeightsSerializer)
    def get(self, request: Request, study_id: int, wave_id: int | None = None) -> Response:
        """When the wave or the pooled waves were last weighted, and what can be tabulated."""
        analysis = Subject.of(self.study, wave_id).analysis_or_404()
        return Response(WeightsSerializer(analysis, context={"analysis": analysis}).data)

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int, wave_id: int | None = None) -> Response:
        """Weight the accepted interviews afresh."""
        job = weighing(Subject.of(self.study, wave_id), self.user)
        return Response(JobSerializer(job).data, 202)


class Tables(Endpoint):
    roles = DESK

    @extend_schema(parameters=[TableQuerySerializer], responses=TableSerializer)
    def get(self, request: Request, study_id: int, wave_id: int | None = None) -> Response:
        """One item by another, as last weighted."""
        analysis = Subject.of(self.study, wave_id).analysis_or_404()
        query = valid(TableQuerySerializer, request.query_params)
        return Response(TableSerializer(table_of(analysis, **query), context={"analysis": analysis}).data)
