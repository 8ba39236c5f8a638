"""Poll folders, forecasts, scorecards and seat allocation, for programs."""

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from elections.stats.rules import METHODS, SeatRule
from forecasting.models import PollFile, PollFolder
from forecasting.polls.examples import EXAMPLES, copy
from forecasting.polls.files import add_file, checked_file
from forecasting.polls.kinds import KINDS
from forecasting.polls.starting import start_forecast, start_scorecard
from forecasting.polls.views import folder_in
from forecasting.stats.allocation import allocate, read_list_votes
from forecasting.stats.polls.settings import settings_from
from foundation import audit
from foundation.access import DESK
from foundation.api.endpoint import Endpoint, valid
from foundation.api.jobs import JobSerializer
from foundation.tables.layout import Source
from foundation.tables.notes import notes_to


class PollFileSerializer(serializers.ModelSerializer):
    kind = serializers.ChoiceField(list(KINDS))
    csv = serializers.CharField(write_only=True, trim_whitespace=False, help_text="The file's text.")

    class Meta:
        model = PollFile
        fields = ["id", "kind", "name", "csv", "facts"]
        read_only_fields = ["facts"]


class PollFolderSerializer(serializers.ModelSerializer):
    example = serializers.ChoiceField(list(EXAMPLES), required=False, allow_blank=True, help_text="Copy this example.")
    name = serializers.CharField(max_length=100, default="Polls")

    class Meta:
        model = PollFolder
        fields = ["id", "name", "example", "settings"]
        read_only_fields = ["settings"]


class ForecastRequestSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100, default="", allow_blank=True)
    settings = serializers.DictField(
        default=dict, help_text="As in settings.toml. They replace the folder's, key by key."
    )


class ScoreRequestSerializer(serializers.Serializer):
    election_day = serializers.DateField()
    parties = serializers.ListField(child=serializers.CharField(max_length=100), max_length=30, default=list)


class ScorecardSerializer(serializers.Serializer):
    notes = serializers.ListField(child=serializers.CharField())
    final = serializers.ListField(child=serializers.DictField(), help_text="Each predictor's last prediction, scored.")
    tables = serializers.ListField(child=serializers.DictField())
    charts = serializers.ListField(child=serializers.DictField())


class VotesSerializer(serializers.Serializer):
    rule = serializers.ChoiceField(list(METHODS))
    threshold = serializers.FloatField(default=0, min_value=0, max_value=0.99)
    national_threshold = serializers.FloatField(default=0, min_value=0, max_value=0.99)
    first_divisor = serializers.FloatField(default=1, min_value=1, max_value=2.9)
    csv = serializers.CharField(help_text="district, seats, party and votes; optionally blank and threshold.")


class AllocatedSerializer(serializers.Serializer):
    district = serializers.CharField()
    party = serializers.CharField()
    seats = serializers.IntegerField()
    tied = serializers.BooleanField()


class AllocationSerializer(serializers.Serializer):
    rows = AllocatedSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class DeskEndpoint(Endpoint):
    roles = DESK


class Folders(DeskEndpoint):
    @extend_schema(responses=PollFolderSerializer(many=True))
    def get(self, request: Request, study_id: int) -> Response:
        """The study's poll folders."""
        return Response(PollFolderSerializer(self.study.poll_folders.defer("scorecard"), many=True).data)

    @extend_schema(request=PollFolderSerializer, responses={201: PollFolderSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Make an empty folder, or the study's copy of an example."""
        given = valid(PollFolderSerializer, request.data)
        example = given.get("example")
        folder = copy(self.study, example) if example else self.study.poll_folders.create(name=given["name"])
        return Response(PollFolderSerializer(folder).data, 201)


class Files(DeskEndpoint):
    @extend_schema(request=PollFileSerializer, responses={201: PollFileSerializer})
    def post(self, request: Request, study_id: int, folder_id: int) -> Response:
        """Check a file and put it in the folder."""
        folder, given = folder_in(self.study, folder_id), valid(PollFileSerializer, request.data)
        notes: list[str] = []
        with notes_to(notes.append):
            file, _ = checked_file(given["kind"], Source(given["name"], given["csv"].encode()))
        file.facts = " ".join([file.facts, *notes])
        with transaction.atomic():
            add_file(folder, file)
            audit.record(self.study, self.user, f"Uploaded: {KINDS[file.kind].title}", "Through the API")
        return Response(PollFileSerializer(file).data, 201)


class Forecasts(DeskEndpoint):
    @extend_schema(request=ForecastRequestSerializer, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int, folder_id: int) -> Response:
        """Start a forecast. When the job is done, its `destination` ends in the run's id."""
        folder, given = folder_in(self.study, folder_id), valid(ForecastRequestSerializer, request.data)
        settings = settings_from(folder.settings | given["settings"]).plain()
        return Response(JobSerializer(start_forecast(folder, self.user, settings, given["name"])).data, 202)


class Scorecard(DeskEndpoint):
    @extend_schema(responses=ScorecardSerializer)
    def get(self, request: Request, study_id: int, folder_id: int) -> Response:
        """The folder's latest scorecard."""
        if card := folder_in(self.study, folder_id).scorecard:
            return Response(card.as_json())
        raise NotFound("This folder has not been scored.")

    @extend_schema(request=ScoreRequestSerializer, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int, folder_id: int) -> Response:
        """Score the folder's polls and predictions, and our own runs."""
        folder, given = folder_in(self.study, folder_id), valid(ScoreRequestSerializer, request.data)
        job = start_scorecard(folder, self.user, str(given["election_day"]), given["parties"])
        return Response(JobSerializer(job).data, 202)


class Allocate(DeskEndpoint):
    @extend_schema(request=VotesSerializer, responses=AllocationSerializer)
    def post(self, request: Request, study_id: int) -> Response:
        """Seats from counted votes. Nothing is stored."""
        given = valid(VotesSerializer, request.data)
        rule = SeatRule(given["rule"], given["threshold"], given["first_divisor"], given["national_threshold"])
        notes: list[str] = []
        with notes_to(notes.append):
            allocation = allocate(read_list_votes(Source("csv", given["csv"].encode())), rule)
        notes += allocation.notes
        return Response({"rows": allocation.rows.drop(columns="votes").to_dict("records"), "notes": notes})
