"""Who may enter a competition."""

import re

from accounts.models import User
from accounts.refusals import Refusal, invalid, not_found
from accounts.validation import check_text, storable
from competitions.audit import log
from competitions.locking import locked, locked_event
from competitions.models import Access, Admission, AuditEntry, Competition, Membership, Role, RosterEntry, State, Team
from competitions.models.competition import new_code
from competitions.teams import found_team, free_team_name, tidy_team_name
from competitions.timeline import require_entry_open
from competitions.tracks import exclusive_tracks, linked_tracks, relatives, unrevealed_relatives
from competitions.viewer import Viewer, listed
from notifications.inbox import notify

MAX_ROSTER = 20_000
# Whoever did one of these as a judge or organizer cannot compete after giving up the role either.
SEEING_SECRETS = ("solution", "solution_seen", "private_seen")


def check_may_join(viewer: Viewer) -> None:
    competition, user = viewer.competition, viewer.user
    _check_free_to_enter(competition, user)
    require_entry_open(competition)
    status = competition.admissions.filter(user=user).values_list("status", flat=True).first()
    if status == Admission.Status.REQUESTED and competition.access == Access.APPROVAL:
        raise Refusal("awaiting_approval", "Your request to join is waiting for an organizer.")
    if status == Admission.Status.DECLINED:
        raise Refusal("not_admitted", "An organizer has decided that you cannot enter this competition.", 403)
    if competition.access in (Access.CODE, Access.APPROVAL) and not viewer.has_code:
        raise Refusal("code_required", "Joining needs the competition's code.", 403)
    on_list = Competition.objects.filter(listed(user, has_code=viewer.has_code), pk=competition.pk)
    if competition.access == Access.ROSTER and not on_list.exists():
        raise Refusal("not_admitted", f"The name {user} is not on this competition's roster.", 403)
    if competition.access == Access.DOMAIN and not on_list.exists():
        raise Refusal("not_admitted", "Joining needs a verified e-mail address at one of the organizer's domains.", 403)


def join(viewer: Viewer, *, accept_rules: bool, team_name: str = "") -> Team | None:
    """Enter as a team of one. None means that the request now waits for an organizer's approval."""
    competition, user = viewer.competition, viewer.user
    if not accept_rules:
        raise Refusal("rules_not_accepted", "Accept the rules to join.", 400, field="accept_rules")
    with locked_event(competition):
        check_may_join(viewer)
        if competition.access == Access.APPROVAL:
            wish = tidy_team_name(team_name) if team_name.strip() else ""
            competition.admissions.create(user=user, status=Admission.Status.REQUESTED, team_name=wish)
            organizers = competition.roles.filter(kind=Role.Kind.ORGANIZER).values_list("user", flat=True)
            notify(organizers, f"{competition}: {user} asks to join.", f"{competition.get_absolute_url()}desk/access/")
            return None
        team = found_team(competition, user, team_name)
        competition.admissions.filter(user=user).delete()
    viewer.team_id = team.pk
    return team


def decide_request(viewer: Viewer, username: str, *, approve: bool) -> None:
    """Approve or decline a request to join. A declined one can still be approved."""
    viewer.require_organizer()
    competition = viewer.competition
    with locked_event(competition):
        requests = competition.admissions.exclude(status=Admission.Status.REMOVED)
        request = requests.filter(user__username=storable(username)).first()
        if request is None:
            raise not_found()
        if approve:
            if competition.state == State.CLOSED:
                raise Refusal("entry_closed", "The competition has closed.")
            _check_free_to_enter(competition, request.user)
            found_team(competition, request.user, free_team_name(competition, request.team_name or username))
            request.delete()
        else:
            request.status = Admission.Status.DECLINED
            request.save()
        verdict = "approved" if approve else "declined"
        log(viewer, "admission", f"The request of {username} to join was {verdict}.")
        notify([request.user_id], f"{competition}: your request to join was {verdict}.", competition.get_absolute_url())


def set_roster(viewer: Viewer, text: str) -> None:
    """Replace the list of user names and @domains. People who have joined stay."""
    viewer.require_organizer()
    competition = viewer.competition
    check_text("roster", text)
    names = {name.strip("\"'\ufeff").lower() for name in re.split(r"[\s,;]+", text)} - {""}
    if len(names) > MAX_ROSTER or any(len(name) > 250 for name in names):
        raise invalid("roster", f"A roster holds up to {MAX_ROSTER:,} names of up to 250 characters.")
    with locked(competition):
        if competition.access == Access.DOMAIN:
            names = {"@" + name.rpartition("@")[2] for name in names}
        current = set(competition.roster.values_list("name", flat=True))
        competition.roster.filter(name__in=current - names).delete()
        RosterEntry.objects.bulk_create(RosterEntry(competition=competition, name=name) for name in names - current)
        log(viewer, "roster", f"Roster: {len(names - current)} added, {len(current - names)} removed.")


def renew_join_code(viewer: Viewer) -> None:
    viewer.require_organizer()
    with locked_event(viewer.competition):
        viewer.competition.write(join_code=new_code())
        if event := viewer.competition.event:
            # The event's code opens this track as well.
            event.join_code = new_code()
            event.save(update_fields=["join_code"])
        log(viewer, "join_code", "Replaced the join code.")


def _check_free_to_enter(competition: Competition, user: User) -> None:
    same_labels = linked_tracks(competition) if competition.revealed_at else relatives(competition)
    if Role.objects.filter(competition__in=same_labels, user=user).exists():
        raise Refusal("staff_cannot_compete", "Judges and organizers do not compete in their own competition.", 403)
    if AuditEntry.objects.filter(competition__in=same_labels, actor=user, action__in=SEEING_SECRETS).exists():
        raise Refusal("staff_cannot_compete", f"{user} has seen this competition's solution or private scores.", 403)
    removed = Admission.objects.filter(user=user, status=Admission.Status.REMOVED)
    if removed.filter(competition__in=exclusive_tracks(competition)).exists():
        raise Refusal("not_admitted", f"An organizer has taken {user} out, which is for good.", 403)
    entered = Membership.objects.filter(competition__in=exclusive_tracks(competition), user=user).first()
    if entered and entered.competition_id == competition.pk:
        raise Refusal("already_joined", f"{user} has already joined.")
    if entered:
        raise Refusal("one_track_only", f"This event allows one track each, and {user} is in “{entered.competition}”.")
    elsewhere = Membership.objects.filter(competition__in=unrevealed_relatives(competition), user=user)
    if not competition.revealed_at and (entered := elsewhere.first()):
        message = f"{user} is in “{entered.competition}”, which has the same labels and is not revealed yet."
        raise Refusal("one_track_only", message)
