"""What a board says about how sure it is. `leaderboard.boards` has checked who is asking."""

from dataclasses import dataclass, fields
from typing import Any

from competitions.models import Competition
from leaderboard.analysis.models import Analysis, Estimate
from scoring.uncertainty import Place
from submissions.visibility import rounded

ESTIMATE_FIELDS = tuple(field.name for field in fields(Place))
# A bootstrap over fewer independent parts than this gives intervals that are too narrow.
ENOUGH_BUCKETS = 20


@dataclass(frozen=True)
class TopDuel:
    """The shares of resamples in which first beats second, and second beats first."""

    first_wins: float
    second_wins: float
    clear: bool


@dataclass(frozen=True)
class Certainty:
    # What was resampled: "rows", "groups" or "blocks" of time, and in how many buckets.
    unit: str
    buckets: int
    # If the metric was run again on every resample: for how many teams.
    leading_teams: int | None
    teams_failed: int
    top_duel: TopDuel | None

    @property
    def too_few_buckets(self) -> bool:
        return self.buckets < ENOUGH_BUCKETS


def certainty_of(competition: Competition) -> Certainty | None:
    """None while the estimates are being worked out."""
    summary = Analysis.objects.filter(competition=competition, current=True).values_list("summary", flat=True).first()
    if not summary:
        return None
    return Certainty(**summary | {"top_duel": summary["top_duel"] and TopDuel(**summary["top_duel"])})


def noise_of(competition: Competition) -> float | None:
    return Analysis.objects.filter(competition=competition).values_list("noise", flat=True).first()


def estimates_between(competition: Competition, first_rank: int, last_rank: int) -> dict[int, dict[str, Any]]:
    """The figures of the teams at these ranks, by team, rounded as scores are."""
    current = Estimate.objects.filter(analysis__competition=competition, analysis__current=True)
    found = current.filter(rank__range=(first_rank, last_rank), rank_low__isnull=False).values("team", *ESTIMATE_FIELDS)
    return {
        figures.pop("team"): figures
        | {name: rounded(competition, figures[name]) for name in ("score_low", "score_high")}
        | {"chance_of_first": round(figures["chance_of_first"], 6)}
        for figures in map(dict[str, Any], found)
    }
