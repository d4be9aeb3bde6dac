"""Filtering the submissions and teams that a viewer may see."""

from django.db.models import Q, QuerySet

from accounts.validation import storable
from competitions.models import Membership, Team
from competitions.viewer import Viewer
from submissions.models import Submission
from submissions.visibility import submissions_for


def filter_submissions(
    viewer: Viewer, *, status: str = "", kind: str = "", team: int | None = None, search: str = ""
) -> QuerySet[Submission]:
    found, (status, kind, search) = submissions_for(viewer), map(storable, (status, kind, search))
    exact = {"status": status, "kind": kind}
    found = found.filter(**{name: value for name, value in exact.items() if value})
    if team:
        # Django checks the range of a number against a primary key, but not against a foreign key.
        found = found.filter(team__in=viewer.competition.teams.filter(pk=team))
    if search:
        fields = ("team__name", "user__username", "description", "file_name")
        found = found.filter(Q(*((f"{field}__icontains", search) for field in fields), _connector=Q.OR))
    return found


def all_teams(viewer: Viewer, search: str = "") -> QuerySet[Team]:
    viewer.require_staff()
    teams = viewer.competition.teams.prefetch_related("memberships__user").order_by("name_key")
    if search := storable(search):
        members = Membership.objects.filter(competition=viewer.competition, user__username__icontains=search)
        teams = teams.filter(Q(name__icontains=search) | Q(pk__in=members.values("team")))
    return teams
