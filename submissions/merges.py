"""Invitations and merges. Accepting an invitation merges one's own team into the inviting one."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from accounts.refusals import Refusal, invalid, not_found
from accounts.users import user_named
from accounts.validation import storable
from competitions.audit import log
from competitions.locking import locked
from competitions.models import Invitation, Team
from competitions.signals import announce_results
from competitions.teams import captained_team, notify_team, require_in_good_standing
from competitions.timeline import require_mergers_open
from competitions.viewer import Viewer, visible_competitions
from notifications.inbox import notify
from submissions.models import Submission
from submissions.picks import IN_THE_RUNNING, drop_surplus_picks
from submissions.quota import most_possible, quota_of

MAX_OPEN_INVITATIONS = 20


@dataclass(frozen=True)
class Effect:
    """What a merge would do, for both sides to see before they agree."""

    inviting_team: str
    joining_team: str
    members: int
    submissions: int
    submissions_allowed: int
    left_today: int
    picks_kept: int
    picks_dropped: int
    obstacle: str  # why it cannot happen now, or empty


def effect_of(host: Team, guest: Team | None) -> Effect:
    """`guest` is None for a person who has not joined yet."""
    competition, teams = host.competition, [host, guest] if guest else [host]
    quota = quota_of(competition, *teams, late=False)
    picks = Submission.objects.filter(IN_THE_RUNNING, team__in=teams, picked=True).count()
    try:
        _check(host, guest)
        obstacle = ""
    except Refusal as refusal:
        obstacle = refusal.message
    return Effect(
        inviting_team=host.name,
        joining_team=guest.name if guest else "",
        members=_size(host, guest),
        submissions=quota.used_in_all,
        submissions_allowed=most_possible(competition, timezone.now()),
        left_today=quota.left,
        picks_kept=min(picks, competition.final_picks),
        picks_dropped=max(0, picks - competition.final_picks),
        obstacle=obstacle,
    )


def effect_of_inviting(viewer: Viewer, username: str) -> Effect:
    return effect_of(captained_team(viewer), _team_led_by(viewer, _invitee(viewer, username)))


def effect_of_invitation(invitation: Invitation) -> Effect:
    guest = invitation.team.competition.teams.filter(memberships__user=invitation.invitee).first()
    return effect_of(invitation.team, guest)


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


def _size(host: Team, guest: Team | None) -> int:
    return host.memberships.count() + (guest.memberships.count() if guest else 1)


def _check(host: Team, guest: Team | None) -> None:
    competition, teams = host.competition, [host, guest] if guest else [host]
    if host == guest:
        raise Refusal("same_team", "You are in one team already.")
    require_mergers_open(competition)
    for team in teams:
        require_in_good_standing(team)
    if (size := _size(host, guest)) > competition.max_team_size:
        raise Refusal("team_full", f"The team would have {size} members; the limit is {competition.max_team_size}.")
    made, allowed = quota_of(competition, *teams).used_in_all, most_possible(competition, timezone.now())
    if made > allowed:
        message = f"Together you have made {made} submissions, and one team could have made only {allowed} by now."
        raise Refusal("too_many_submissions", message)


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
