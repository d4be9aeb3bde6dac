"""Data for static/podium/charts.js, which draws each of these descriptions."""

from datetime import datetime
from itertools import accumulate
from typing import Any

from competitions.models import Competition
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


def _scored(submissions: list[Shown]) -> list[Any]:
    return [submission for submission in submissions if submission.public_score is not None]
