"""The metrics that organizers choose from, and those that a site admin adds."""

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers

import scoring
from accounts.users import require_admin
from competitions import metrics
from competitions.models import CustomMetric
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Input
from podium.api.paging import page_of


class Metric(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    family = serializers.CharField(default="Custom")
    description = serializers.CharField()
    higher_is_better = serializers.BooleanField()


class CustomMetricSettings(Input):
    title = serializers.CharField()
    description = serializers.CharField(required=False, allow_blank=True)
    higher_is_better = serializers.BooleanField()
    source = serializers.CharField(  # type: ignore[assignment]
        trim_whitespace=False, help_text="Python that defines score(solution, submission, row_id_column_name)."
    )


class CustomMetricDetails(CustomMetricSettings):
    name = serializers.CharField()


class Metrics(Endpoint):
    @operation("List metrics", reply=page_of(Metric), anonymous=True)
    def get(self) -> object:
        return self.page([*scoring.METRICS.values(), *CustomMetric.objects.defer("source").order_by("name")])


class CustomMetrics(Endpoint):
    @operation("Add a custom metric", body=CustomMetricDetails, reply=CustomMetricDetails, status=201)
    def post(self) -> object:
        """For site admins, since the source runs on the server."""
        metric = CustomMetric(**self.body)
        metrics.save_custom_metric(self.caller.user, metric)
        return metric


class OneCustomMetric(Endpoint):
    @operation("Read a custom metric", reply=CustomMetricDetails)
    def get(self, name: str) -> object:
        return self._metric(name)

    @operation("Change a custom metric", body=CustomMetricSettings, reply=CustomMetricDetails)
    def patch(self, name: str) -> object:
        """Competitions keep the old source until an organizer sets their metric again."""
        metric = self._metric(name)
        vars(metric).update(self.body)
        metrics.save_custom_metric(self.caller.user, metric)
        return metric

    @operation("Delete a custom metric")
    def delete(self, name: str) -> None:
        metrics.delete_custom_metric(self.caller.user, self._metric(name))

    def _metric(self, name: str) -> CustomMetric:
        require_admin(self.caller.user)
        return get_object_or_404(CustomMetric, name=name)


urlpatterns = [
    path("metrics/", Metrics.as_view()),
    path("site/metrics/", CustomMetrics.as_view()),
    path("site/metrics/<slug:name>/", OneCustomMetric.as_view()),
]
