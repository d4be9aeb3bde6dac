"""How many submissions a team has left, and when more come."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from accounts.refusals import Refusal
from competitions.models import Competition, Team
from competitions.timeline import day_around, days_started, spell
from submissions.models import Kind, Status, Submission

HOUR = timedelta(hours=1)
# Refused files and our own faults cost nothing.
COUNTED = ~Q(status=Status.FAILED)
# Refused on arrival, as opposed to our fault or a later change of solution.
REFUSED = Q(status=Status.FAILED, first_scored_at=None, result__fault="")
MAX_REFUSED_PER_HOUR = 30


class Use(NamedTuple):
    team_id: int
    received_at: datetime
    of_grant: bool


@dataclass(frozen=True)
class Limit:
    name: str
    allowed: int
    used: int
    resets_at: datetime | None

    @property
    def left(self) -> int:
        return max(0, self.allowed - self.used)


@dataclass(frozen=True)
class Quota:
    limits: list[Limit]
    # Granted by an organizer and not yet used. They are spent only when a limit is reached.
    extra: int
    used_today: int
    used_in_all: int

    @property
    def tightest(self) -> Limit:
        """The limit with the fewest left; among equals, the one that lifts last."""
        return min(self.limits, key=lambda it: (it.left, -it.resets_at.timestamp() if it.resets_at else -math.inf))

    @property
    def left(self) -> int:
        return self.tightest.left + self.extra

    @property
    def resets_at(self) -> datetime | None:
        return self.tightest.resets_at


def quota_of(competition: Competition, team: Team, at: datetime | None = None, late: bool | None = None) -> Quota:
    late = competition.has_ended if late is None else late
    return quota_after(competition, uses_of([team], late=late), team.extra_submissions, at or timezone.now(), late=late)


def uses_of(teams: Collection[Team], *, late: bool) -> list[Use]:
    counted = Submission.objects.filter(COUNTED, team__in=teams, kind=Kind.LATE if late else Kind.ENTRY)
    return list(map(Use._make, counted.order_by().values_list("team", "received_at", "uses_grant")))


def quota_after(competition: Competition, uses: Collection[Use], granted: int, at: datetime, *, late: bool) -> Quota:
    times = sorted(use.received_at for use in uses if not use.of_grant)
    midnight, next_midnight = day_around(competition, at)
    today = sum(midnight <= moment < next_midnight for moment in times)
    if late:
        return Quota([Limit("late daily", competition.late_daily_limit, today, next_midnight)], 0, today, len(times))

    def before_close(moment: datetime | None) -> datetime | None:
        return moment if moment and moment < competition.ends_at else None

    limits = [Limit("daily", competition.daily_limit, today, before_close(next_midnight))]
    if allowed := competition.hourly_limit:
        recent = [moment for moment in times if moment > at - HOUR]
        frees_a_slot = recent[-allowed:][0] + HOUR if recent else None
        limits.append(Limit("hourly", allowed, len(recent), before_close(frees_a_slot)))
    if competition.total_limit:
        limits.append(Limit("total", competition.total_limit, len(times), None))
    spent = len(uses) - len(times)
    return Quota(limits, max(0, granted - spent), today, len(times))


def most_possible(competition: Competition, at: datetime) -> int:
    """What one team could have submitted by then, a started day or hour counting whole."""
    ceilings = [competition.daily_limit * days_started(competition, at)]
    if competition.hourly_limit:
        ceilings.append(competition.hourly_limit * max(0, (at - competition.starts_at) // HOUR + 1))
    if competition.total_limit:
        ceilings.append(competition.total_limit)
    return min(ceilings)


def require_slot(team: Team, at: datetime, *, late: bool) -> Quota:
    competition = team.competition
    quota = quota_of(competition, team, at=at, late=late)
    if not quota.left:
        limit = quota.tightest
        more = f"More come on {spell(competition, limit.resets_at)}." if limit.resets_at else "No more will come."
        message = f"Your team has reached its {limit.name} limit of {limit.allowed}. {more}"
        raise Refusal("quota_exceeded", message, 429, retry_after=_seconds(at, limit.resets_at or competition.ends_at))
    refused = team.submissions.filter(REFUSED, received_at__gt=at - HOUR)
    if oldest := refused.values_list("received_at", flat=True)[MAX_REFUSED_PER_HOUR - 1 :].first():
        message = (
            f"Your team has sent {MAX_REFUSED_PER_HOUR} files within an hour that could not be scored. "
            f"Try again on {spell(competition, oldest + HOUR)}."
        )
        raise Refusal("too_many_failures", message, 429, retry_after=_seconds(at, oldest + HOUR))
    return quota


def _seconds(start: datetime, end: datetime) -> int:
    return max(1, math.ceil((end - start).total_seconds()))
