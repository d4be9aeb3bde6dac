"""Who is looking at a competition, and whether they may. Every door starts from `view`."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from allauth.account.models import EmailAddress
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.hot_queries import first_record
from accounts.models import User
from accounts.refusals import Refusal, forbidden, not_found
from accounts.users import Person, signed_in
from accounts.validation import storable
from competitions.models import Access, Admission, Competition, Membership, Role, RosterEntry, Team

WITH_OWN_PLACE = """
    SELECT *,
        (SELECT kind FROM competitions_role WHERE competition_id = it.id AND user_id = %s) AS own_role,
        (SELECT team_id FROM competitions_membership WHERE competition_id = it.id AND user_id = %s) AS own_team,
        (SELECT join_code FROM competitions_event WHERE id = it.event_id) AS event_code
    FROM competitions_competition it WHERE slug = %s
"""


@dataclass
class Viewer:
    competition: Competition
    person: Person
    role: str | None = None
    team_id: int | None = None
    # They hold the join code of the competition or of its event.
    has_code: bool = False

    @property
    def user(self) -> User:
        return signed_in(self.person)

    @property
    def is_organizer(self) -> bool:
        return self.role == Role.Kind.ORGANIZER

    @property
    def is_staff(self) -> bool:
        return self.role is not None

    def require_organizer(self) -> None:
        signed_in(self.person)
        if not self.is_organizer:
            raise forbidden("Only an organizer of this competition can do this.")

    def require_staff(self) -> None:
        signed_in(self.person)
        if not self.is_staff:
            raise forbidden("Only a judge or organizer of this competition can do this.")

    def team(self) -> Team:
        """Their team, read afresh: a merge may have moved them since the request began."""
        team = Team.objects.filter(memberships__competition=self.competition, memberships__user=self.user).first()
        if team is None:
            raise Refusal("not_joined", "Join the competition and accept its rules first.", 403)
        team.competition = self.competition
        self.team_id = team.pk
        return team


def view(person: Person, slug: str, codes: Collection[str] = ()) -> Viewer:
    """Fetch and authorise together. To an outsider, an invite-only competition or a draft does not exist."""
    competition: Any = first_record(Competition, WITH_OWN_PLACE, person.pk, person.pk, storable(slug))
    if competition is None:
        raise not_found()
    has_code = competition.join_code in codes or competition.event_code in codes
    viewer = Viewer(competition, person, competition.own_role, competition.own_team, has_code)
    # Most requests are settled by the row in hand; the list below is the whole rule.
    plainly = competition.launched_at and (competition.access == Access.OPEN or viewer.team_id)
    if viewer.is_staff or plainly or visible_competitions(person, codes).filter(pk=competition.pk).exists():
        return viewer
    raise not_found()


def visible_competitions(person: Person, codes: Collection[str] = ()) -> QuerySet[Competition]:
    launched = Q(launched_at__isnull=False)
    admitted = Q(access=Access.OPEN) | _unlocked_by(codes)
    if not isinstance(person, User):
        return Competition.objects.filter(launched & admitted)
    own = {"competition": OuterRef("pk"), "user": person}
    # Whoever waits for approval has followed the join link already.
    waiting = Admission.objects.filter(**own, status=Admission.Status.REQUESTED)
    admitted |= Q(Exists(Membership.objects.filter(**own))) | Q(Exists(waiting)) | listed(person)
    return Competition.objects.filter(Q(Exists(Role.objects.filter(**own))) | launched & admitted)


def listed(user: User, *, has_code: bool = False) -> Q:
    """Competitions whose roster or list of domains names the user.

    Anyone can sign up under a listed name that is still free, so a name newer than its entry needs the code too.
    """
    entries = RosterEntry.objects.filter(competition=OuterRef("pk"))
    by_name = entries.filter(name=user.username.lower())
    if not has_code:
        by_name = by_name.filter(added_at__gte=user.named_at)
    addresses = EmailAddress.objects.filter(user=user, verified=True).values_list("email", flat=True)
    domains = [address.rpartition("@")[2].lower() for address in addresses]
    # A list that was typed before the access was chosen lacks the signs.
    by_domain = entries.filter(name__in=domains + [f"@{domain}" for domain in domains])
    return Q(Exists(by_name), access=Access.ROSTER) | Q(Exists(by_domain), access=Access.DOMAIN)


def _unlocked_by(codes: Collection[str]) -> Q:
    codes = [storable(code) for code in codes]
    return Q(join_code__in=codes) | Q(event__join_code__in=codes)
