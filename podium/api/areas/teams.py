from django.db.models import prefetch_related_objects
from django.urls import path
from rest_framework import serializers
from rest_framework.response import Response

from competitions import joining, teams
from competitions.models import Team
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Input, Moment
from podium.api.paging import page_of
from submissions import departures

WAITING = {"code": "awaiting_approval", "message": "Your request to join is waiting for an organizer."}


class Entry(Input):
    accept_rules = serializers.BooleanField(default=False)
    code = serializers.CharField(default="", allow_blank=True, allow_null=True, help_text="The join code.")
    team_name = serializers.CharField(default="", allow_blank=True, help_text="By default your user name.")


class AwaitingApproval(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField()


class TeamSettings(Input):
    name = serializers.CharField()
    looking = serializers.BooleanField(help_text="List the team as looking for teammates.")
    pitch = serializers.CharField(allow_blank=True)
    captain = serializers.CharField(help_text="The user name of the member who is to lead.")


class TeamCard(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    captain = serializers.CharField(allow_null=True)
    pitch = serializers.CharField()


class TeamLooking(TeamCard):
    size = serializers.IntegerField()


class TeamDetails(TeamCard):
    members = serializers.SerializerMethodField()
    looking = serializers.BooleanField()
    extra_submissions = serializers.IntegerField(help_text="Granted in all, used or not.")
    disqualified_at = Moment(allow_null=True)
    disqualified_for = serializers.CharField()
    created_at = Moment()

    def get_members(self, team: Team) -> list[str]:
        prefetch_related_objects([team], "memberships__user")
        return [membership.user.username for membership in team.memberships.all()]


class Join(Endpoint):
    @operation(
        "Accept the rules and join", body=Entry, reply=TeamDetails, status=201, other_replies={202: AwaitingApproval}
    )
    def post(self) -> object:
        """You get a team of one, or 202 where an organizer approves each entry."""
        viewer = self.caller.view(self.kwargs["slug"], self.codes(self.body.pop("code")))
        return joining.join(viewer, **self.body) or Response(WAITING, 202)


class OwnTeam(Endpoint):
    @operation("Read your team", reply=TeamDetails)
    def get(self) -> object:
        return self.viewer.team()

    @operation("Change your team", body=TeamSettings, reply=TeamDetails)
    def patch(self) -> object:
        return teams.update_team(self.viewer, **self.body)


class Leave(Endpoint):
    @operation("Leave your team")
    def post(self) -> None:
        """You become a team of one or, if you were alone, leave the competition."""
        departures.leave(self.viewer)


class Teammate(Endpoint):
    @operation("Remove a teammate")
    def delete(self, username: str) -> None:
        departures.remove_teammate(self.viewer, username)


class Looking(Endpoint):
    @operation("List teams that look for teammates", reply=page_of(TeamLooking))
    def get(self) -> object:
        return self.page(teams.teams_looking(self.viewer))


urlpatterns = [
    path("competitions/<slug:slug>/join/", Join.as_view()),
    path("competitions/<slug:slug>/team/", OwnTeam.as_view()),
    path("competitions/<slug:slug>/team/leave/", Leave.as_view()),
    path("competitions/<slug:slug>/team/members/<str:username>/", Teammate.as_view()),
    path("competitions/<slug:slug>/teams/looking/", Looking.as_view()),
]
