"""Organizers and judges."""

from accounts.models import User
from accounts.refusals import Refusal, invalid, not_found
from accounts.users import Person, require_admin, user_named
from accounts.validation import storable
from competitions.audit import log
from competitions.locking import locked_event
from competitions.models import Competition, Membership, Role
from competitions.tracks import linked_tracks, unrevealed_relatives
from competitions.viewer import Viewer
from notifications.inbox import notify


def add_staff(viewer: Viewer, username: str, kind: str) -> Role:
    viewer.require_organizer()
    if kind not in Role.Kind.values:
        raise invalid("role", "The role is organizer or judge.")
    return _appoint(viewer, user_named(username), kind)


def step_in(admin: Person, competition: Competition) -> None:
    """An admin has no rights in a competition until they make themselves an organizer, which is logged."""
    _appoint(Viewer(competition, admin), require_admin(admin), Role.Kind.ORGANIZER)


def remove_staff(viewer: Viewer, username: str) -> None:
    viewer.require_organizer()
    with locked_event(viewer.competition):
        role = viewer.competition.roles.filter(user__username=storable(username)).first()
        if role is None:
            raise not_found()
        _require_another_organizer(viewer.competition, role.user)
        role.delete()
        log(viewer, "staff", f"Removed {username} as {role.kind}.")


def _appoint(viewer: Viewer, user: User, kind: str) -> Role:
    competition = viewer.competition
    with locked_event(competition):
        same_labels = [*linked_tracks(competition), *unrevealed_relatives(competition)]
        if Membership.objects.filter(competition__in=same_labels, user=user).exists():
            raise Refusal("competes", f"{user} competes here, so cannot also judge or organize.", field="username")
        if kind != Role.Kind.ORGANIZER:
            _require_another_organizer(competition, user)
        role, _ = competition.roles.update_or_create(user=user, defaults={"kind": kind})
        competition.admissions.filter(user=user).delete()
        log(viewer, "staff", f"Added {user} as {kind}.")
        notify([user.pk], f"{competition}: you were added as {kind}.", competition.get_absolute_url())
    return role


def _require_another_organizer(competition: Competition, user: User) -> None:
    if not competition.roles.filter(kind=Role.Kind.ORGANIZER).exclude(user=user).exists():
        raise Refusal("last_organizer", "A competition needs at least one organizer.")
