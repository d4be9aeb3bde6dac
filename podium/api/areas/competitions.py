from django.db.models import Q
from django.urls import path
from rest_framework import serializers

from community import cloning
from competitions import editing, lifecycle
from leaderboard import reveal
from podium.api.areas.competition_shapes import (
    CompetitionDetails,
    CompetitionSettings,
    CompetitionSummary,
    NewCompetition,
    details,
    matching,
    summarised,
)
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import Input, Moment, Search
from podium.api.paging import page_of
from podium.api.replies import reply_from

LaunchStep = reply_from(lifecycle.Step, "LaunchStep")
# Left to itself, the interactive page would offer to send every limit at its maximum.
DRAFT = {"title": "Cup", "metric": "rmse", "starts_at": "2030-03-01T09:00:00Z", "ends_at": "2030-03-14T18:00:00Z"}


class CompetitionFilter(Search):
    mine = serializers.BooleanField(default=False, help_text="Only those that you have joined, judge or organize.")


class Clone(Input):
    title = serializers.CharField()
    slug = serializers.CharField(required=False)
    starts_at = Moment()
    ends_at = Moment()
    with_data = serializers.BooleanField(default=True, help_text="Copy the data files, the solution and its split.")


class Competitions(Endpoint):
    @operation(
        "List competitions",
        query=CompetitionFilter,
        parameters=[JOIN_CODE],
        reply=page_of(CompetitionSummary),
        anonymous=True,
        submit_token=True,
    )
    def get(self) -> object:
        found = self.caller.competitions(self.codes()).filter(matching(self.query["search"]))
        found = summarised(self.caller, found).order_by("-id")
        return self.page(found.filter(Q(joined=True) | Q(role__isnull=False)) if self.query["mine"] else found)

    @operation("Create a competition", body=NewCompetition, example=DRAFT, reply=CompetitionDetails, status=201)
    def post(self) -> object:
        """It starts as a draft, and needs its join code unless `access` says otherwise."""
        return details(self.request, editing.create_competition(self.caller.user, **self.body))


class OneCompetition(Endpoint):
    @operation(
        "Read a competition", parameters=[JOIN_CODE], reply=CompetitionDetails, anonymous=True, submit_token=True
    )
    def get(self) -> object:
        return details(self.request, self.viewer)

    @operation("Change a competition", body=CompetitionSettings, example={"daily_limit": 10}, reply=CompetitionDetails)
    def patch(self) -> object:
        """Edit texts and limits, move the deadline or pause uploads. The metric changes through `solution/`."""
        editing.update_settings(self.viewer, **self.body)
        return details(self.request, self.viewer)

    @operation("Delete a competition")
    def delete(self) -> None:
        editing.delete_competition(self.viewer)


class Checklist(Endpoint):
    @operation("List what a launch needs", reply=page_of(LaunchStep))
    def get(self) -> object:
        self.viewer.require_organizer()
        return self.page(lifecycle.checklist(self.viewer.competition))


class Launch(Endpoint):
    @operation("Launch a draft", reply=CompetitionDetails)
    def post(self) -> object:
        lifecycle.launch(self.viewer)
        return details(self.request, self.viewer)


class Close(Endpoint):
    @operation("Close a competition now", reply=CompetitionDetails)
    def post(self) -> object:
        lifecycle.close(self.viewer)
        return details(self.request, self.viewer)


class Reveal(Endpoint):
    @operation("Reveal the private leaderboard", reply=CompetitionDetails)
    def post(self) -> object:
        """This cannot be undone."""
        reveal.reveal(self.viewer)
        return details(self.request, self.viewer)


class Clones(Endpoint):
    @operation("Clone a competition", body=Clone, reply=CompetitionDetails, status=201)
    def post(self) -> object:
        return details(self.request, cloning.clone(self.viewer, **self.body))


urlpatterns = [
    path("competitions/", Competitions.as_view()),
    path("competitions/<slug:slug>/", OneCompetition.as_view()),
    path("competitions/<slug:slug>/checklist/", Checklist.as_view()),
    path("competitions/<slug:slug>/launch/", Launch.as_view()),
    path("competitions/<slug:slug>/close/", Close.as_view()),
    path("competitions/<slug:slug>/reveal/", Reveal.as_view()),
    path("competitions/<slug:slug>/clone/", Clones.as_view()),
]
