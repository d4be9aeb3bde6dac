"""The guarded public board, after the Ladder of Blum and Hardt (2015).

A public score is released only if it beats the team's best released one by more than a step. A release is stored and
never taken back, so the order in which workers finish cannot show a score and then hide it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from competitions.models import Competition
from submissions.models import Kind, Result, Submission
from submissions.picks import scored_entries


class Rung(NamedTuple):
    result_id: int
    sort_key: float
    step: float
    released: bool


def needs_standard_error(submission: Submission) -> bool:
    competition = submission.competition
    return competition.guarded and competition.guard_step is None and submission.kind == Kind.ENTRY


def climb(rungs: Sequence[Rung]) -> Iterator[int]:
    """The results to release, given one team's in the order of receipt."""
    best = min((rung.sort_key for rung in rungs if rung.released), default=None)
    for rung in rungs:
        if not rung.released and (best is None or rung.sort_key < best - rung.step):
            best = rung.sort_key
            yield rung.result_id


def release_scores(competition: Competition, team_ids: Collection[int] | None) -> None:
    """Bring these teams', or all teams', releases up to date. The caller holds the competition's lock."""
    if not competition.guarded:
        return
    scored = scored_entries(competition, team_ids)
    columns = ("team", "result", "result__public", "result__standard_error", "result__released")
    by_team = defaultdict(list)
    for team_id, result_id, score, error, released in scored.order_by("received_at", "id").values_list(*columns):
        step = error if competition.guard_step is None else competition.guard_step
        by_team[team_id].append(Rung(result_id, competition.sort_key(score), step, released))
    Result.objects.filter(pk__in=[pk for rungs in by_team.values() for pk in climb(rungs)]).update(released=True)
