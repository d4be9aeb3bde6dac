"""A competitor's team: its name, members, invitations and merges."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from accounts.refusals import Refusal
from competitions import teams
from competitions.viewer import Viewer
from podium.addresses import absolute_url
from podium.web.doors import action, competition_page, go_to, paginate, posted, show, text
from submissions import departures, merges


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=60)
    looking = forms.BooleanField(label="We are looking for teammates", required=False)
    pitch = forms.CharField(label="What you bring or look for", required=False, max_length=200)


@competition_page
def team_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    slug = viewer.competition.slug
    if viewer.team_id is None:
        return redirect("join", slug)
    team = viewer.team()
    return show(
        request,
        viewer,
        "team/page.html",
        team=team,
        is_captain=team.captain_id == viewer.user.pk,
        members=team.memberships.select_related("user"),
        bound=departures.has_submitted(team),
        form=TeamForm(initial=vars(team)),
        invite_link=absolute_url(request, reverse("team_link", args=[slug, team.invite_code])),
        invitations=merges.effects_of_invitations(viewer.competition, merges.invitations_for(viewer)).items(),
        page=paginate(request, teams.teams_looking(viewer).exclude(pk=team.pk), 20),
    )


@action("team")
def save(request: HttpRequest, viewer: Viewer) -> str:
    teams.update_team(viewer, **posted(request, TeamForm))
    return "Saved."


@action("team")
def make_captain(request: HttpRequest, viewer: Viewer) -> str:
    team = teams.update_team(viewer, captain=text(request.POST, "username"))
    return f"{team.captain} is now the captain."


@action("team")
def renew_link(request: HttpRequest, viewer: Viewer) -> str:
    teams.renew_invite_link(viewer)
    return "The old invitation link no longer works."


@competition_page
def preview_invitation(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    username = text(request.GET, "username")
    try:
        effect = merges.effect_of_inviting(viewer, username)
    except Refusal as refusal:
        if refusal.status != 400:
            raise
        messages.error(request, refusal.message)
        return redirect("team", viewer.competition.slug)
    return show(request, viewer, "team/invite.html", effect=effect, username=username)


@action("team")
def invite(request: HttpRequest, viewer: Viewer) -> str:
    return f"{merges.invite(viewer, text(request.POST, 'username')).invitee} is invited."


@action("team")
def accept(request: HttpRequest, viewer: Viewer, invitation_id: int) -> str:
    return f"You are now in “{merges.accept_invitation(viewer, invitation_id)}”."


@action("team")
def dismiss(request: HttpRequest, viewer: Viewer, invitation_id: int) -> str:
    merges.dismiss_invitation(viewer, invitation_id)
    return "The invitation is gone."


@competition_page
def follow_link(request: HttpRequest, viewer: Viewer, code: str) -> HttpResponse:
    slug, host = viewer.competition.slug, merges.team_with_link(viewer, code)
    if viewer.team_id is None:
        request.session[f"invite:{slug}"] = code
        return redirect("join", slug)
    return show(request, viewer, "team/link.html", effect=merges.effect_of(host, viewer.team()), code=code)


@action("team")
def accept_link(request: HttpRequest, viewer: Viewer, code: str) -> str:
    return f"You are now in “{merges.accept_link(viewer, code)}”."


@action("team")
def remove(request: HttpRequest, viewer: Viewer) -> str:
    username = text(request.POST, "username")
    departures.remove_teammate(viewer, username)
    return f"{username} is no longer in your team."


@action("team")
def leave(request: HttpRequest, viewer: Viewer) -> HttpResponse | str:
    departures.leave(viewer)
    if viewer.team_id:
        return "You are now a team of one."
    messages.success(request, f"You have left {viewer.competition}.")
    return go_to(request, reverse("home"))


urlpatterns = [
    path("", team_page, name="team"),
    path("save/", save, name="save_team"),
    path("captain/", make_captain, name="make_captain"),
    path("renew-link/", renew_link, name="renew_team_link"),
    path("invite/", preview_invitation, name="preview_invitation"),
    path("invite/send/", invite, name="invite"),
    path("invitations/<int:invitation_id>/accept/", accept, name="accept_invitation"),
    path("invitations/<int:invitation_id>/dismiss/", dismiss, name="dismiss_invitation"),
    path("link/<slug:code>/", follow_link, name="team_link"),
    path("link/<slug:code>/accept/", accept_link, name="accept_team_link"),
    path("remove/", remove, name="remove_teammate"),
    path("leave/", leave, name="leave_team"),
]
