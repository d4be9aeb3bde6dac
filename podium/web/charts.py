"""Data for static/podium/charts.js, which draws each of these descriptions."""

from datetime import datetime
from itertools import accumulate
from typing import Any

from competitions.models import Competition
from leaderboard import trends
from leaderboard.boards import Leaderboard
from submissions.dashboard import Dashboard
from submissions.history import Shown

Chart = dict[str, Any]
LEADERS = 6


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


def activity(dashboard: Dashboard) -> Chart | None:
    if not dashboard.over_time:
        return None
    totals = accumulate(period.count for period in dashboard.over_time)
    points = [(instant(period.start), total) for period, total in zip(dashboard.over_time, totals, strict=True)]
    return {
        "x": {"time": True},
        "y": {"title": "Submissions so far", "whole": True, "min": 0},
        "series": [{"label": "Submissions", "points": points, "style": "line"}],
    }


def leaders(board: Leaderboard) -> Chart | None:
    """The paths of the teams that now lead the public board."""
    names = {row.team_id: row.team for row in board[:LEADERS] if row.team_id}
    paths = trends.paths(board.competition, list(names))
    if sum(map(len, paths.values())) < 2:
        return None
    end = max(path[-1][0] for path in paths.values())
    series = [
        {"label": name, "style": "steps", "points": [(instant(at), score) for at, score in [*path, (end, path[-1][1])]]}
        for team_id, name in names.items()
        if (path := paths.get(team_id))
    ]
    y_axis: dict[str, Any] = {"title": "Best public score"}
    # One wild first try would flatten every other line.
    scores = sorted((score for path in paths.values() for _, score in path), key=board.competition.sort_key)
    edge = scores[0] + 4 * (scores[len(scores) // 2] - scores[0])
    if edge != scores[0] and abs(scores[-1] - scores[0]) > abs(edge - scores[0]):
        y_axis["min" if board.competition.higher_is_better else "max"] = float(f"{edge:.4g}")
    return {"x": {"time": True}, "y": y_axis, "series": series}


def _scored(submissions: list[Shown]) -> list[Any]:
    return [submission for submission in submissions if submission.public_score is not None]
