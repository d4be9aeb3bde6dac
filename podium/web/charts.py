"""Data for static/podium/charts.js, which draws each of these descriptions."""

from datetime import datetime
from itertools import accumulate
from typing import Any

from django.utils import timezone

from competitions.models import Competition
from leaderboard import trends
from leaderboard.boards import Leaderboard
from leaderboard.shake_up import Move
from submissions.dashboard import Dashboard
from submissions.history import Shown

Chart = dict[str, Any]


def instant(moment: datetime) -> float:
    return moment.timestamp() * 1000


def progress(competition: Competition, submissions: list[Shown]) -> Chart | None:
    scored = [it for it in reversed(submissions) if not it.late and not it.invalidated_for]
    public = [(number, it.public_score) for number, it in enumerate(_scored(scored), 1)]
    if len(public) < 2:
        return None
    best = accumulate((score for _, score in public), max if competition.higher_is_better else min)
    private = [(n, it.private_score) for n, it in enumerate(_scored(scored), 1) if it.private_score is not None]
    return {
        "x": {"title": "Submission", "whole": True},
        "y": {"title": "Score"},
        "series": [
            {"label": "Public", "points": public},
            {"label": "Best public so far", "points": list(enumerate(best, 1)), "style": "steps"},
            *([{"label": "Private", "points": private}] if private else []),
        ],
    }


def validation(submissions: list[Shown]) -> Chart | None:
    points = [(it.cv_score, it.public_score, it.description) for it in _scored(submissions) if it.cv_score is not None]
    if len(points) < 2:
        return None
    return {
        "x": {"title": "Your cross-validation score"},
        "y": {"title": "Public score"},
        "series": [{"label": "Submissions", "points": points}],
    }


def activity(competition: Competition, dashboard: Dashboard) -> Chart | None:
    if not dashboard.over_time:
        return None
    totals = accumulate(period.count for period in dashboard.over_time)
    points = [(instant(period.start), total) for period, total in zip(dashboard.over_time, totals, strict=True)]
    opening = min(instant(competition.starts_at), points[0][0])
    until = instant(min(timezone.now(), competition.ends_at))
    points = [(opening, 0), *points, (until, points[-1][1])]
    return {
        "x": {"time": True},
        "y": {"title": "Submissions so far", "whole": True, "min": 0},
        "series": [{"label": "Submissions", "points": points, "style": "steps"}],
    }


def leaders(board: Leaderboard) -> Chart | None:
    """The paths of the teams that now lead the public board."""
    paths = trends.leaders_paths(board)
    if sum(map(len, paths.values())) < 2:
        return None
    end = max(min(timezone.now(), board.competition.ends_at), *(path[-1][0] for path in paths.values()))
    series = [
        {"label": name, "style": "steps", "points": [(instant(at), score) for at, score in [*path, (end, path[-1][1])]]}
        for name, path in paths.items()
    ]
    y_axis: dict[str, Any] = {"title": "Best public score"}
    # One wild first try would flatten every other line.
    scores = sorted((score for path in paths.values() for _, score in path), key=board.competition.sort_key)
    edge = scores[0] + 4 * (scores[len(scores) // 2] - scores[0])
    if edge != scores[0] and abs(scores[-1] - scores[0]) > abs(edge - scores[0]):
        y_axis["min" if board.competition.higher_is_better else "max"] = float(f"{edge:.4g}")
    return {"x": {"time": True}, "y": y_axis, "series": series}


def ranks(moves: list[Move], own_team_id: int | None) -> Chart:
    def points(own: bool) -> list[tuple[int, int, str]]:
        return [(it.public_rank, it.private_rank, it.team) for it in moves if (it.team_id == own_team_id) == own]

    last = max([2, *(max(move.public_rank, move.private_rank) for move in moves)])
    axis = {"whole": True, "min": 1, "max": last}
    return {
        "x": {"title": "Public rank", **axis},
        "y": {"title": "Final rank", "reverse": True, **axis},
        "series": [
            *([{"label": "Your team", "points": points(True), "color": 2, "size": 7}] if points(True) else []),
            {"label": "Teams", "points": points(False), "color": 1},
            {"label": "No change", "points": [(1, 1), (last, last)], "style": "line", "color": "muted"},
        ],
    }


def public_against_private(submissions: list[Shown]) -> Chart | None:
    both = [it for it in _scored(submissions) if it.private_score is not None and not it.late]
    series = [
        {"label": label, "points": points}
        for label, counted in (("Final picks", True), ("Others", False))
        if (
            points := [
                (it.public_score, it.private_score, it.description or f"Submission {it.id}")
                for it in both
                if (it.final or it.automatic_final) == counted
            ]
        )
    ]
    return {"x": {"title": "Public score"}, "y": {"title": "Private score"}, "series": series} if series else None


def _scored(submissions: list[Shown]) -> list[Any]:
    return [submission for submission in submissions if submission.public_score is not None]
