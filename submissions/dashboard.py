"""The figures on an organizer's desk."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import Count, Max, Q
from django.db.models.functions import Trunc
from django.utils import timezone

from competitions.viewer import Viewer
from submissions.models import Kind, Status, Submission

FROM_TEAMS = Q(kind__in=[Kind.ENTRY, Kind.LATE])


@dataclass(frozen=True)
class CommonError:
    code: str
    count: int
    example: str


@dataclass(frozen=True)
class Period:
    start: datetime
    count: int


@dataclass(frozen=True)
class Figures:
    teams: int
    people: int
    submissions: int
    queue_length: int
    oldest_wait_seconds: int | None


@dataclass(frozen=True)
class Dashboard(Figures):
    common_errors: list[CommonError]
    period: str
    over_time: list[Period]


def figures(viewer: Viewer) -> Figures:
    """The part of the dashboard that is quick enough to poll."""
    viewer.require_staff()
    competition = viewer.competition
    queue = Submission.objects.filter(due_at__isnull=False).order_by().values_list("competition", "received_at")
    # Sifted here, because the queue is short and SQLite would go through the competition's submissions instead.
    waiting = [received_at for competition_id, received_at in queue if competition_id == competition.pk]
    return Figures(
        teams=competition.teams.count(),
        people=competition.memberships.count(),
        submissions=competition.submissions.filter(FROM_TEAMS).count(),
        queue_length=len(waiting),
        oldest_wait_seconds=int((timezone.now() - min(waiting)).total_seconds()) if waiting else None,
    )


def dashboard(viewer: Viewer) -> Dashboard:
    counts, competition, now = figures(viewer), viewer.competition, timezone.now()
    sent = competition.submissions.filter(FROM_TEAMS).order_by()
    errors = (
        sent.filter(status=Status.FAILED)
        .values_list("result__error_code")
        .annotate(count=Count("id"), example=Max("result__error"))
        .order_by("-count")[:5]
    )
    span = min(now, competition.ends_at) - competition.starts_at
    period = "minute" if span <= timedelta(hours=4) else "hour" if span <= timedelta(days=5) else "day"
    # Local hours repeat when clocks go back; local days do not.
    start = Trunc("received_at", period, tzinfo=competition.zone if period == "day" else UTC)
    over_time = sent.filter(kind=Kind.ENTRY).annotate(start=start).values_list("start").annotate(count=Count("id"))
    return Dashboard(
        **vars(counts),
        common_errors=[CommonError(*row) for row in errors],
        period=period,
        over_time=[Period(*row) for row in over_time.order_by("start")],
    )
