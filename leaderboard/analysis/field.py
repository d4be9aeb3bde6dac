"""The teams and files that an analysis is about."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet

from competitions.models import Competition
from leaderboard.models import RANK_ORDER, Board, Standing
from submissions.models import Kind
from submissions.picks import entries_by_team, final_picks, scored_entries


class File(NamedTuple):
    sha256: str
    key: str
    size: int


class Contender(NamedTuple):
    team_id: int
    score: float
    # Each final pick's private score and file.
    picks: list[tuple[float, File]]
    basis: str


def standings(competition: Competition, board: Board) -> QuerySet[Standing]:
    return competition.standings.filter(board=board).order_by(*RANK_ORDER)


def contenders(competition: Competition, team_ids: Collection[int] | None = None) -> list[Contender]:
    """The private board's teams, or these among them, in its order."""
    ranked, submissions = standings(competition, Board.PRIVATE), scored_entries(competition, team_ids)
    if team_ids is not None:
        ranked = ranked.filter(team__in=team_ids)
    entries = entries_by_team(competition, team_ids)
    files = {pk: file for pk, *file in submissions.values_list("pk", *File._fields)}
    found = []
    for team_id, score in ranked.values_list("team", "score"):
        # Without the lock, a submission may change between two of these queries. The caller then finds out.
        picks = final_picks(competition, entries.get(team_id, []))
        scores = {pick.id: pick.private for pick in sorted(picks) if pick.private is not None and pick.id in files}
        scored_files = [(private, File(*files[pk])) for pk, private in scores.items()]
        found.append(Contender(team_id, score, scored_files, f"{competition.solution_id}:{list(scores)}"))
    return found


def public_leaders(competition: Competition, count: int) -> list[File]:
    """The files behind the best scores that the public board shows."""
    columns = (f"submission__{name}" for name in File._fields)
    return list(map(File._make, standings(competition, Board.PUBLIC).values_list(*columns)[:count]))


def baselines(competition: Competition) -> list[File]:
    """The sample submission and the benchmarks, which any team may send in."""
    sources = competition.files.filter(is_sample=True), competition.submissions.filter(kind=Kind.BENCHMARK)
    return [File(*file) for source in sources for file in source.order_by().values_list(*File._fields)]


def files_to_compare(competition: Competition) -> list[File]:
    entries = scored_entries(competition).order_by("received_at", "id").values_list(*File._fields)
    return [*baselines(competition), *map(File._make, entries)]
