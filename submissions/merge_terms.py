"""Whether two teams may merge, and what that would do."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils import timezone

from accounts.refusals import Refusal
from competitions.models import Competition, Membership, Team
from competitions.teams import require_in_good_standing
from competitions.timeline import require_mergers_open
from submissions.models import Submission
from submissions.picks import IN_THE_RUNNING
from submissions.quota import Quota, Use, most_possible, quota_after, uses_of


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


class Terms:
    """For merges among these teams, read at once. A `guest` of None is a person who has not joined yet."""

    def __init__(self, competition: Competition, sides: Iterable[Team | None]) -> None:
        self._competition, self._now = competition, timezone.now()
        teams = set(filter(None, sides))
        self._members = Counter(Membership.objects.filter(team__in=teams).values_list("team", flat=True))
        picks = Submission.objects.filter(IN_THE_RUNNING, team__in=teams, picked=True)
        self._picks = Counter(picks.values_list("team", flat=True))
        self._uses: dict[int, list[Use]] = defaultdict(list)
        for use in uses_of(teams, late=False):
            self._uses[use.team_id].append(use)

    def check(self, host: Team, guest: Team | None) -> None:
        competition = self._competition
        if host == guest:
            raise Refusal("same_team", "You are in one team already.")
        require_mergers_open(competition)
        for team in filter(None, (host, guest)):
            require_in_good_standing(team)
        if (size := self._size(host, guest)) > competition.max_team_size:
            raise Refusal("team_full", f"The team would have {size} members; the limit is {competition.max_team_size}.")
        made, allowed = self._quota(host, guest).used_in_all, most_possible(competition, self._now)
        if made > allowed:
            message = f"Together you have made {made} submissions, and one team could have made only {allowed} by now."
            raise Refusal("too_many_submissions", message)

    def effect(self, host: Team, guest: Team | None) -> Effect:
        quota, slots = self._quota(host, guest), self._competition.final_picks
        picks = sum(self._picks[team.pk] for team in {host, guest} if team)
        try:
            self.check(host, guest)
            obstacle = ""
        except Refusal as refusal:
            obstacle = refusal.message
        return Effect(
            inviting_team=host.name,
            joining_team=guest.name if guest else "",
            members=self._size(host, guest),
            submissions=quota.used_in_all,
            submissions_allowed=most_possible(self._competition, self._now),
            left_today=quota.left,
            picks_kept=min(picks, slots),
            picks_dropped=max(0, picks - slots),
            obstacle=obstacle,
        )

    def _size(self, host: Team, guest: Team | None) -> int:
        return sum(self._members[team.pk] if team else 1 for team in {host, guest})

    def _quota(self, host: Team, guest: Team | None) -> Quota:
        teams = set(filter(None, (host, guest)))
        uses = [use for team in teams for use in self._uses[team.pk]]
        granted = sum(team.extra_submissions for team in teams)
        return quota_after(self._competition, uses, granted, self._now, late=False)
