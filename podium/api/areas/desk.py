"""What judges and organizers read while a competition runs."""

from functools import partial

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from competitions import audit
from leaderboard import exports
from podium.api.areas.submissions import SubmissionDetails
from podium.api.areas.teams import TeamDetails
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import Moment, Search
from podium.api.paging import page_of
from podium.api.replies import FILE, reply_from
from podium.downloads import send_bytes
from submissions import dashboard, history, rulings, searching, visibility

EXPORT = OpenApiParameter("name", location=OpenApiParameter.PATH, enum=["public", "private", "members", "submissions"])

Figures = reply_from(dashboard.Dashboard, "Dashboard")


class AuditEntry(serializers.Serializer):
    at = Moment()
    actor = serializers.CharField(allow_null=True, help_text="Null where Podium acted by itself.")
    action = serializers.CharField()
    text = serializers.CharField()


class Dashboard(Endpoint):
    @operation("Read the dashboard", reply=Figures)
    def get(self) -> object:
        return dashboard.dashboard(self.viewer)


class Teams(Endpoint):
    @operation("List all teams", query=Search, reply=page_of(TeamDetails))
    def get(self) -> object:
        return self.page(searching.all_teams(self.viewer, **self.query).select_related("captain"))


class Unsettled(Endpoint):
    @operation("List the submissions that hold up the reveal", reply=page_of(SubmissionDetails))
    def get(self) -> object:
        self.viewer.require_staff()
        holding = visibility.submissions_for(self.viewer).filter(pk__in=rulings.unsettled(self.viewer.competition))
        return self.page(holding, partial(history.show, self.viewer))


class AuditLog(Endpoint):
    @operation("Read the audit log", reply=page_of(AuditEntry))
    def get(self) -> object:
        return self.page(audit.audit_log(self.viewer))


class Export(Endpoint):
    @operation("Export a table as CSV", parameters=[EXPORT, JOIN_CODE], reply=FILE, anonymous=True, submit_token=True)
    def get(self, name: str) -> object:
        """Whoever may see a board may export it. Members and submissions are for judges and organizers."""
        return send_bytes(exports.export(self.viewer, name), f"{self.viewer.competition.slug}-{name}.csv")


urlpatterns = [
    path("competitions/<slug:slug>/dashboard/", Dashboard.as_view()),
    path("competitions/<slug:slug>/teams/", Teams.as_view()),
    path("competitions/<slug:slug>/submissions/unsettled/", Unsettled.as_view()),
    path("competitions/<slug:slug>/audit-log/", AuditLog.as_view()),
    path("competitions/<slug:slug>/exports/<slug:name>/", Export.as_view()),
]
