"""A person's results, as far as the reader may see the competitions that they are from."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count

from accounts.models import User
from accounts.refusals import not_found
from accounts.users import Person
from accounts.validation import storable
from competitions.models import Membership
from competitions.viewer import visible_competitions
from leaderboard.medals import medal_for
from leaderboard.models import Board, Standing


@dataclass(frozen=True)
class Participation:
    competition: str
    title: str
    state: str
    ends_at: datetime
    team: str
    # From the reveal on.
    rank: int | None
    teams: int | None
    medal: str | None


@dataclass(frozen=True)
class Profile:
    username: str
    gold: int
    silver: int
    bronze: int
    results: list[Participation]


def profile(reader: Person, username: str, codes: Collection[str] = ()) -> Profile:
    user = User.objects.filter(username__iexact=storable(username), is_active=True).first()
    memberships = Membership.objects.filter(user=user, competition__in=visible_competitions(reader, codes))
    # A visitor does not learn who has an account here from people who compete only behind closed doors.
    if user is None or not (reader.is_authenticated or memberships.exists()):
        raise not_found()
    final = Standing.objects.filter(board=Board.PRIVATE, competition__revealed_at__isnull=False).order_by()
    ranks = dict(final.filter(team__in=memberships.values("team")).values_list("team", "final_rank"))
    ranked = final.filter(competition__in=memberships.values("competition"))
    sizes = dict(ranked.values_list("competition").annotate(teams=Count("id")))
    results = []
    for member in memberships.select_related("competition", "team").order_by("-competition__ends_at"):
        competition, rank, teams = member.competition, ranks.get(member.team_id), sizes.get(member.competition_id)
        medal = medal_for(rank, teams) if rank and teams else None
        facts = (competition.slug, competition.title, competition.state, competition.ends_at)
        results.append(Participation(*facts, member.team.name, rank, teams, medal))
    medals = Counter(result.medal for result in results)
    return Profile(user.username, medals["gold"], medals["silver"], medals["bronze"], results)
