"""How the public board has moved: recent changes of rank, the latest improvements, and the leaders' paths."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from uuid import UUID

from django.utils import timezone

from competitions.models import Competition
from leaderboard.boards import Leaderboard, Row
from leaderboard.models import RANK_ORDER, Board
from submissions.picks import entries_by_team
from submissions.visibility import rounded

# The longest competition that each step suits.
STEPS = ((timedelta(hours=8), timedelta(minutes=15)), (timedelta(days=4), timedelta(hours=1)))
LEADERS, IMPROVEMENTS = 6, 4


@dataclass(frozen=True)
class Improvement:
    team: str
    score: float
    at: datetime


@dataclass(frozen=True)
class Climb:
    team_id: int
    team: str
    places: int


@dataclass(frozen=True)
class Trends:
    since: datetime
    moves: list[Climb]
    latest_improvements: list[Improvement]
    # Each new best of the teams that now lead.
    leaders_over_time: list[Improvement]


def trends_of(board: Leaderboard) -> Trends:
    competition, rows = board.competition, board[:]
    names = {row.team_id: row.team for row in rows if row.team_id}
    return Trends(
        movement_since(competition),
        [Climb(team_id, names[team_id], places) for team_id, places in moves(competition, rows).items() if places],
        latest_improvements(competition),
        [Improvement(team, score, at) for team, path in leaders_paths(board).items() for at, score in path],
    )


def movement_since(competition: Competition) -> datetime:
    """The moment that moves are counted from: one to two steps ago, and fixed for a whole step."""
    length = competition.ends_at - competition.starts_at
    step = next((step for longest, step in STEPS if length <= longest), timedelta(hours=12))
    steps_done = (min(timezone.now(), competition.ends_at) - competition.starts_at) // step
    return competition.starts_at + (steps_done - 1) * step


def moves(competition: Competition, rows: list[Row]) -> dict[int, int]:
    """The places that these rows' teams have gained since `movement_since`."""
    earlier = _ranks_at(competition, competition.uid, movement_since(competition), competition.upheavals)
    return {row.team_id: earlier[row.team_id] - row.rank for row in rows if row.rank and row.team_id in earlier}


@lru_cache(maxsize=32)
def _ranks_at(competition: Competition, uid: UUID, moment: datetime, upheavals: int) -> dict[int, int]:
    standings = competition.standings.filter(board=Board.PUBLIC)
    places = list(standings.filter(submitted_at__lt=moment).values_list(*RANK_ORDER, "team"))
    improved = list(standings.filter(submitted_at__gte=moment).values_list("team", flat=True))
    for team_id, entries in entries_by_team(competition, improved).items():
        best = next((entry for entry in entries if entry.received_at < moment), None)
        if best and best.public is not None:
            places.append((competition.sort_key(best.public), best.received_at, best.id, team_id))
    return {place[-1]: rank for rank, place in enumerate(sorted(places), 1)}


def latest_improvements(competition: Competition) -> list[Improvement]:
    latest = competition.standings.filter(board=Board.PUBLIC).order_by("-submitted_at")[:IMPROVEMENTS]
    rows = latest.values_list("team__name", "score", "submitted_at")
    return [Improvement(team, rounded(competition, score), at) for team, score, at in rows]


def leaders_paths(board: Leaderboard) -> dict[str, list[tuple[datetime, float]]]:
    """For each team that now leads, by name and in order: when its best public score improved, and the new best."""
    competition, names = board.competition, {row.team_id: row.team for row in board[:LEADERS] if row.team_id}
    paths: dict[str, list[tuple[datetime, float]]] = {name: [] for name in names.values()}
    for team_id, entries in entries_by_team(competition, list(names)).items():
        path = paths[names[team_id]]
        for entry in entries:  # Best first, so each record is earlier than the one before.
            if entry.public is not None and (not path or entry.received_at < path[0][0]):
                path.insert(0, (entry.received_at, rounded(competition, entry.public)))
    return {name: path for name, path in paths.items() if path}
