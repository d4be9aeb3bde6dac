"""Invitations and merges. Accepting an invitation merges one's own team into the inviting one."""

from collections.abc import Collection

from django.db.models import QuerySet

from accounts.models import User
from accounts.refusals import Refusal, invalid, not_found
from accounts.users import user_named
from accounts.validation import storable
from competitions.audit import log
from competitions.locking import locked
from competitions.models import Competition, Invitation, Team
from competitions.signals import announce_results
from competitions.teams import captained_team, notify_team
from competitions.viewer import Viewer, visible_competitions
from notifications.inbox import notify
from submissions.merge_terms import Effect, Terms
from submissions.picks import drop_surplus_picks

MAX_OPEN_INVITATIONS = 20


def effect_of(host: Team, guest: Team | None) -> Effect:
    return Terms(host.competition, [host, guest]).effect(host, guest)


def effect_of_inviting(viewer: Viewer, username: str) -> Effect:
    return effect_of(captained_team(viewer), _team_led_by(viewer, _invitee(viewer, username)))


def effects_of_invitations(competition: Competition, invitations: Collection[Invitation]) -> dict[Invitation, Effect]:
    invited = competition.memberships.filter(user__in=[it.invitee_id for it in invitations]).select_related("team")
    guests = {member.user_id: member.team for member in invited}
    terms = Terms(competition, [*guests.values(), *(it.team for it in invitations)])
    return {it: terms.effect(it.team, guests.get(it.invitee_id)) for it in invitations}


def invite(viewer: Viewer, username: str) -> Invitation:
    """Invite a person by user name. If they lead a team, this proposes a merge."""
    competition = viewer.competition
    with locked(competition):
        team, invitee = captained_team(viewer), _invitee(viewer, username)
        _check(team, _team_led_by(viewer, invitee))
        if team.invitations.count() >= MAX_OPEN_INVITATIONS:
            raise Refusal("too_many_invitations", f"Your team has {MAX_OPEN_INVITATIONS} open invitations.")
        invitation, new = team.invitations.get_or_create(invitee=invitee)
        if new:
            notify([invitee.pk], f"{competition}: “{team}” invites you.", f"{competition.get_absolute_url()}team/")
    return invitation


def invitations_for(viewer: Viewer) -> QuerySet[Invitation]:
    """Those that the viewer has received, and those that their team has sent."""
    here = Invitation.objects.filter(team__competition=viewer.competition).select_related("team", "invitee")
    return (here.filter(invitee=viewer.user) | here.filter(team=viewer.team())).order_by("id")


def dismiss_invitation(viewer: Viewer, invitation_id: int) -> None:
    """Decline it, or as the inviting captain withdraw it."""
    with locked(viewer.competition):
        invitation = invitations_for(viewer).filter(pk=invitation_id).first()
        if invitation is None:
            raise not_found()
        if invitation.invitee != viewer.user:
            captained_team(viewer)
        invitation.delete()


def accept_invitation(viewer: Viewer, invitation_id: int) -> Team:
    with locked(viewer.competition):
        invitation = invitations_for(viewer).filter(pk=invitation_id, invitee=viewer.user).first()
        if invitation is None:
            raise not_found()
        return _merge(viewer, invitation.team, captained_team(viewer))


def team_with_link(viewer: Viewer, invite_code: str) -> Team:
    team = viewer.competition.teams.filter(invite_code=storable(invite_code), captain__isnull=False).first()
    if team is None:
        raise Refusal("not_found", "This invitation link is no longer valid.", 404)
    return team


def accept_link(viewer: Viewer, invite_code: str) -> Team:
    with locked(viewer.competition):
        host, guest = team_with_link(viewer, invite_code), viewer.team()
        # The captain who shared the link agreed to single people, not to whole teams.
        if guest != host and guest.memberships.count() > 1:
            raise Refusal("has_teammates", "A link takes one person. To merge teams, one captain invites the other.")
        return _merge(viewer, host, guest)


def _invitee(viewer: Viewer, username: str) -> User:
    user = user_named(username)
    if viewer.competition.roles.filter(user=user).exists():
        raise invalid("username", "Judges and organizers do not compete.")
    # An invitation to a team is no way into an invite-only competition.
    if not visible_competitions(user).filter(pk=viewer.competition.pk).exists():
        raise invalid("username", f"{user} has to join the competition first.")
    return user


def _team_led_by(viewer: Viewer, user: User) -> Team | None:
    team = viewer.competition.teams.filter(memberships__user=user).first()
    if team and team.captain_id != user.pk and team.pk != viewer.team_id:
        raise invalid("username", f"{user} is in the team “{team}”. To merge, invite its captain, {team.captain}.")
    return team


def _check(host: Team, guest: Team | None) -> None:
    Terms(host.competition, [host, guest]).check(host, guest)


def _merge(viewer: Viewer, host: Team, guest: Team) -> Team:
    competition = host.competition = viewer.competition
    _check(host, guest)
    _absorb(host, guest)
    # Whoever invited either side did not see the team that it now is.
    members = host.memberships.values("user")
    Invitation.objects.filter(team__competition=competition, invitee__in=members).delete()
    log(viewer, "merge", f"“{guest}” merged into “{host}”.")
    notify_team(host, f"“{guest}” has joined “{host}”.")
    guest.delete()
    announce_results(competition, [host.pk])
    viewer.team_id = host.pk
    return host


def _absorb(host: Team, guest: Team) -> None:
    guest.submissions.update(team=host)
    guest.memberships.update(team=host)
    drop_surplus_picks(host)
    host.extra_submissions += guest.extra_submissions
    host.save(update_fields=["extra_submissions"])
