from typing import Any

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.response import Response

from competitions import solutions
from competitions.viewer import Viewer
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Input, JsonObject, TableUpload
from podium.api.replies import FILE
from podium.downloads import send_path
from submissions import corrections


class Scoring(Input):
    """Whatever is left out stays as it is. An empty column name clears that option."""

    metric = serializers.CharField(required=False)
    metric_params = JsonObject(required=False, help_text="In a form, its JSON text.")
    id_column = serializers.CharField(required=False, allow_blank=True, allow_null=True)
    weight_column = serializers.CharField(required=False, allow_blank=True, allow_null=True)
    group_column = serializers.CharField(required=False, allow_blank=True, allow_null=True)
    time_column = serializers.CharField(required=False, allow_blank=True, allow_null=True)
    labels = serializers.ListField(child=serializers.CharField(), required=False, max_length=10_000)
    public_share = serializers.FloatField(required=False, help_text="For a solution without a Usage column.")


class NewSolution(TableUpload, Scoring):
    pass


class SolutionOverview(serializers.Serializer):
    metric = serializers.CharField()
    metric_params = serializers.DictField()
    options = serializers.DictField()
    summary = serializers.DictField(allow_null=True, help_text="How the file was understood; null until there is one.")
    in_force = serializers.BooleanField(help_text="False while earlier submissions are being rescored with it.")


def overview(viewer: Viewer) -> dict[str, Any]:
    viewer.require_organizer()
    competition = viewer.competition
    competition.refresh_from_db()
    version = solutions.newest(competition)
    return {
        "metric": (version or competition).metric,
        "metric_params": (version or competition).metric_params,
        "options": version.options if version else {},
        "summary": solutions.overview(viewer, version) if version else None,
        "in_force": version is not None and version.pk == competition.solution_id,
    }


class Solution(Endpoint):
    @operation("See how the solution was understood", reply=SolutionOverview)
    def get(self) -> object:
        return overview(self.viewer)

    @operation("Upload or correct the solution", body=NewSolution, reply=SolutionOverview)
    def put(self) -> object:
        """A sample submission is generated if there is none, and earlier submissions are rescored."""
        self.viewer.require_organizer()
        corrections.set_solution(self.viewer, self.body.pop("file"), **self.body)
        return overview(self.viewer)

    @operation("Change the metric or its columns", body=Scoring, reply=SolutionOverview)
    def patch(self) -> object:
        if self.body:
            corrections.set_solution(self.viewer, **self.body)
        return overview(self.viewer)


class FirstRows(Endpoint):
    @operation("See the first rows of the solution", reply=OpenApiTypes.OBJECT)
    def get(self) -> object:
        """This is logged."""
        return Response(solutions.first_rows(self.viewer))


class Download(Endpoint):
    @operation("Download the solution with its split", reply=FILE)
    def get(self) -> object:
        """This is logged."""
        with solutions.solution_csv(self.viewer) as file:
            return send_path(file, f"{self.viewer.competition.slug}-solution.csv")


urlpatterns = [
    path("competitions/<slug:slug>/solution/", Solution.as_view()),
    path("competitions/<slug:slug>/solution/preview/", FirstRows.as_view()),
    path("competitions/<slug:slug>/solution/download/", Download.as_view()),
]
