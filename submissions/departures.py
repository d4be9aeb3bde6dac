"""Leaving a team, or being taken out of one. Submissions stay with the team."""

from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction

from accounts.models import User
from accounts.refusals import Refusal, not_found
from accounts.validation import storable
from competitions.audit import log, required_reason
from competitions.locking import locked
from competitions.models import Admission, Invitation, Membership, Team
from competitions.models.competition import new_code
from competitions.signals import announce_results
from competitions.teams import captained_team, found_team, notify_team, require_in_good_standing
from competitions.viewer import Viewer
from notifications.inbox import notify
from submissions.quota import REFUSED


def has_submitted(team: Team) -> bool:
    """Files that were refused on arrival taught the team nothing, so they do not bind it."""
    return team.submissions.exclude(REFUSED).exists()


def leave(viewer: Viewer) -> None:
    """Leave one's teammates for a team of one or, when alone, leave the competition."""
    with locked(viewer.competition):
        team = viewer.team()
        _require_unbound(team)
        if team.memberships.count() == 1:
            Invitation.objects.filter(team__competition=viewer.competition, invitee=viewer.user).delete()
            _dissolve(team)
            viewer.team_id = None
        else:
            viewer.team_id = _split_off(team, viewer.user).pk


def remove_teammate(viewer: Viewer, username: str) -> None:
    with locked(viewer.competition):
        team = captained_team(viewer)
        member = team.memberships.filter(user__username=storable(username)).exclude(user=viewer.user).first()
        if member is None:
            raise not_found()
        _require_unbound(team)
        notify_team(_split_off(team, member.user), f"You were removed from “{team}” and are now a team of one.")


def expel(viewer: Viewer, username: str, reason: str) -> None:
    """An organizer takes a person out of the competition, for good."""
    viewer.require_organizer()
    competition, reason = viewer.competition, required_reason(reason)
    with locked(competition):
        member = competition.memberships.filter(user__username=storable(username)).first()
        if member is None:
            raise not_found()
        competition.admissions.update_or_create(user=member.user, defaults={"status": Admission.Status.REMOVED})
        log(viewer, "expel", f"Took {username} out of “{member.team}”: {reason}")
        notify([member.user_id], f"{competition}: an organizer took you out of the competition: {reason}", "/")
        take_out(member)


def take_out(member: Membership) -> None:
    """End a membership, whatever the team has submitted. The caller holds the competition's lock."""
    team = member.team
    member.delete()
    Invitation.objects.filter(team__competition=member.competition, invitee=member.user).delete()
    _carry_on_without(team, member.user)
    if team.captain is None and not has_submitted(team):
        _dissolve(team)
    announce_results(member.competition, ())


def _require_unbound(team: Team) -> None:
    require_in_good_standing(team)
    if has_submitted(team):
        raise Refusal("team_has_submitted", "The team has submitted, so only an organizer can take a member out.")


def _dissolve(team: Team) -> None:
    for key in team.submissions.values_list("key", flat=True):
        transaction.on_commit(partial(default_storage.delete, key))
    team.delete()


def _split_off(team: Team, user: User) -> Team:
    own = found_team(team.competition, user)
    _carry_on_without(team, user)
    return own


def _carry_on_without(team: Team, user: User) -> None:
    if team.captain_id == user.pk:
        successor = team.memberships.first()
        team.captain = successor.user if successor else None
        team.invitations.all().delete()
    team.invite_code = new_code()  # The person who left knows the old link.
    team.save(update_fields=["captain", "invite_code"])
    notify_team(team, f"{user} is no longer in “{team}”.")
