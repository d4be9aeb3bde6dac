"""A team's name, captain and listing. Changes that depend on its submissions are in `submissions`."""

import unicodedata
from itertools import count

from django.db.models import Count, QuerySet

from accounts.models import User
from accounts.refusals import Refusal, forbidden, invalid, not_found
from accounts.validation import check, save_unique, storable
from competitions.locking import locked
from competitions.models import Competition, Team
from competitions.models.competition import new_code
from competitions.signals import announce_results
from competitions.timeline import require_not_ended
from competitions.viewer import Viewer
from notifications.inbox import notify


def notify_team(team: Team, text: str) -> None:
    competition = team.competition
    notify(team.memberships.values_list("user", flat=True), f"{competition}: {text}", competition.get_absolute_url())


def notify_competitors(competition: Competition, text: str) -> None:
    everyone = competition.memberships.values_list("user", flat=True)
    notify(everyone, f"{competition}: {text}", competition.get_absolute_url())


def found_team(competition: Competition, user: User, name: str = "") -> Team:
    """Put the user into a new team of one, by default named after them."""
    team = Team(competition=competition, captain=user, simulated=user.simulated)
    save_team_as(team, name.strip() or free_team_name(competition, user.username))
    competition.memberships.update_or_create(user=user, defaults={"team": team})
    return team


def free_team_name(competition: Competition, wish: str) -> str:
    candidates = (wish[:60] if number == 1 else f"{wish[:54]} {number}" for number in count(1))
    return next(name for name in candidates if not competition.teams.filter(name_key=name_key(name)).exists())


def team_of(competition: Competition, team_id: int) -> Team:
    team = competition.teams.filter(pk=team_id).first()
    if team is None:
        raise not_found()
    return team


def captained_team(viewer: Viewer) -> Team:
    team = viewer.team()
    if team.captain_id != viewer.user.pk:
        raise forbidden("Only the team's captain can do this.")
    return team


def require_in_good_standing(team: Team) -> None:
    if team.disqualified_at:
        raise Refusal("disqualified", f"The team “{team}” is disqualified.", 403)


def update_team(
    viewer: Viewer,
    *,
    name: str | None = None,
    looking: bool | None = None,
    pitch: str | None = None,
    captain: str | None = None,
) -> Team:
    with locked(viewer.competition):
        team = captained_team(viewer)
        if renamed := name is not None and name != team.name:
            require_not_ended(viewer.competition, "Renaming")
        if captain is not None:
            member = team.memberships.filter(user__username=storable(captain)).first()
            if member is None:
                raise invalid("captain", "The captain must be a member of the team.")
            team.captain_id = member.user_id
        team.looking = team.looking if looking is None else looking
        team.pitch = team.pitch if pitch is None else pitch
        save_team_as(team, team.name if name is None else name)
        announce_results(viewer.competition, [team.pk] if renamed else ())
    return team


def renew_invite_link(viewer: Viewer) -> Team:
    with locked(viewer.competition):
        team = captained_team(viewer)
        team.invite_code = new_code()
        team.save(update_fields=["invite_code"])
    return team


def teams_looking(viewer: Viewer) -> QuerySet[Team]:
    """Teams that want teammates and have a seat free."""
    if not viewer.is_staff:
        viewer.team()
    teams = viewer.competition.teams.filter(looking=True, disqualified_at=None, captain__isnull=False)
    with_room = teams.annotate(size=Count("memberships")).filter(size__lt=viewer.competition.max_team_size)
    return with_room.select_related("captain").order_by("-id")


def tidy_team_name(name: str) -> str:
    # Control and direction characters would let one name pass for another, or reorder the row around it.
    hidden = {"Cc", "Cs"}, {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    shown = "".join(
        letter
        for letter in " ".join(name.split())
        if unicodedata.category(letter) not in hidden[0] and unicodedata.bidirectional(letter) not in hidden[1]
    )
    check(Team(name=shown if name_key(shown) else ""), exclude=["competition"])
    return shown


def name_key(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join("".join(letter for letter in folded if unicodedata.category(letter) != "Cf").split())


def save_team_as(team: Team, name: str) -> None:
    team.name = tidy_team_name(name)
    team.name_key = name_key(team.name)
    save_unique(team, "name", f"Another team is called “{team.name}”.")
