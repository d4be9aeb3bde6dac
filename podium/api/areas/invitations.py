"""Growing a team: invitations by name, which may be merges, and the team's link."""

from django.urls import path, reverse
from rest_framework import serializers

from accounts.refusals import not_found
from competitions import teams
from competitions.models import Team
from podium.addresses import absolute_url
from podium.api.areas.teams import TeamDetails
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Input, Moment
from podium.api.paging import page_of
from podium.api.replies import reply_from
from submissions import merges
from submissions.merge_terms import Effect

MergeEffect = reply_from(Effect, "MergeEffect")


class Invitee(Input):
    username = serializers.CharField(help_text="A person, or the captain of the team to merge with.")


class Invitation(serializers.Serializer):
    id = serializers.IntegerField()
    team = serializers.CharField(help_text="The team that invites.")
    invitee = serializers.CharField()
    created_at = Moment()


class TeamLink(serializers.Serializer):
    invite_code = serializers.CharField()
    invite_link = serializers.CharField()


class Invitations(Endpoint):
    @operation("List your invitations", reply=page_of(Invitation))
    def get(self) -> object:
        """Those that you have received, and those that your team has sent."""
        return self.page(merges.invitations_for(self.viewer))

    @operation("Invite a person or propose a merge", body=Invitee, reply=Invitation, status=201)
    def post(self) -> object:
        return merges.invite(self.viewer, self.body["username"])


class Preview(Endpoint):
    @operation("See what inviting someone would do", query=Invitee, reply=MergeEffect)
    def get(self) -> object:
        return merges.effect_of_inviting(self.viewer, self.query["username"])


class OneInvitation(Endpoint):
    @operation("See what accepting an invitation would do", reply=MergeEffect)
    def get(self, id: int) -> object:
        invitation = merges.invitations_for(self.viewer).filter(pk=id).first()
        if invitation is None:
            raise not_found()
        return merges.effects_of_invitations(self.viewer.competition, [invitation])[invitation]

    @operation("Decline or withdraw an invitation")
    def delete(self, id: int) -> None:
        merges.dismiss_invitation(self.viewer, id)


class Accept(Endpoint):
    @operation("Accept an invitation", reply=TeamDetails)
    def post(self, id: int) -> object:
        """Your team merges into the inviting one, with its submissions."""
        return merges.accept_invitation(self.viewer, id)


class OwnLink(Endpoint):
    @operation("Read the invitation link of your team", reply=TeamLink)
    def get(self) -> object:
        return self._link(teams.captained_team(self.viewer))

    @operation("Replace the invitation link of your team", reply=TeamLink)
    def post(self) -> object:
        return self._link(teams.renew_invite_link(self.viewer))

    def _link(self, team: Team) -> dict[str, str]:
        page = reverse("team_link", args=[team.competition.slug, team.invite_code])
        return {"invite_code": team.invite_code, "invite_link": absolute_url(self.request, page)}


class FollowLink(Endpoint):
    @operation("See what following a team link would do", reply=MergeEffect)
    def get(self, invite_code: str) -> object:
        own = self.viewer.team()
        return merges.effect_of(merges.team_with_link(self.viewer, invite_code), own)

    @operation("Join a team by its link", reply=TeamDetails)
    def post(self, invite_code: str) -> object:
        """Join the competition first."""
        return merges.accept_link(self.viewer, invite_code)


urlpatterns = [
    path("competitions/<slug:slug>/invitations/", Invitations.as_view()),
    path("competitions/<slug:slug>/invitations/preview/", Preview.as_view()),
    path("competitions/<slug:slug>/invitations/<int:id>/", OneInvitation.as_view()),
    path("competitions/<slug:slug>/invitations/<int:id>/accept/", Accept.as_view()),
    path("competitions/<slug:slug>/team/link/", OwnLink.as_view()),
    path("competitions/<slug:slug>/team-links/<slug:invite_code>/", FollowLink.as_view()),
]
