"""A job's progress, for programs."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from foundation.access import DESK
from foundation.api.endpoint import Endpoint
from foundation.models import Job


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "title", "status", "progress", "message", "destination"]


class JobProgress(Endpoint):
    roles = DESK

    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, study_id: int, job_id: int) -> Response:
        """How far a job that you started has come."""
        return Response(JobSerializer(get_object_or_404(Job, study=self.study, user=self.user, pk=job_id)).data)
