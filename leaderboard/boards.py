"""Reading a leaderboard. `open_board` checks access; nothing else hands out rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from uuid import UUID

from django.db.models import Q
from django.utils.functional import cached_property

from accounts.refusals import Refusal, invalid
from accounts.validation import storable
from competitions.audit import log
from competitions.models import Competition
from competitions.teams import name_key
from competitions.viewer import Viewer
from leaderboard.analysis.certainty import Certainty, certainty_of, estimates_between, noise_of
from leaderboard.analysis.work import catch_up_estimates
from leaderboard.medals import medal_for
from leaderboard.models import Board
from leaderboard.ranking import BOARDS_KEPT, Placing, Ranking, ranking_of
from submissions.models import Kind, Status
from submissions.visibility import rounded


@dataclass(slots=True)
class Row:
    rank: int | None  # None for a benchmark
    team_id: int | None
    team: str
    score: float
    entries: int
    submitted_at: datetime
    simulated: bool = False
    rank_change: int | None = None
    medal: str | None = None
    # How sure a private rank is, as in `scoring.uncertainty.Place`. None until it has been worked out.
    rank_low: int | None = None
    rank_high: int | None = None
    chance_of_first: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    close_to: int | None = None


def open_board(viewer: Viewer, board: str, *, preview: bool = False) -> "Leaderboard":
    """`preview` is a judge's or organizer's deliberate look at the private board before the reveal."""
    competition = viewer.competition
    if board not in Board.values:
        raise invalid("board", "The board is public or private.")
    if board == Board.PRIVATE and not competition.revealed_at:
        if not (preview and viewer.is_staff):
            raise Refusal("not_revealed", "The private leaderboard has not been revealed yet.", 403)
        log(viewer, "private_seen", "Looked at the private leaderboard before the reveal.")
    if board == Board.PRIVATE:
        catch_up_estimates(competition)
    return Leaderboard(competition, Board(board))


class Leaderboard:
    """A sequence of ranked rows that paginators can count and slice."""

    def __init__(self, competition: Competition, board: Board) -> None:
        self.competition = competition
        self.board = board

    @property
    def version(self) -> str:
        """Differs whenever the rows may. It is the key of caches and ETags."""
        return f"{self.competition.uid.hex}-{self.board}-{getattr(self.competition, f'{self.board}_version')}"

    @cached_property
    def certainty(self) -> Certainty | None:
        """How the private rows' intervals came about; None until they are there."""
        return certainty_of(self.competition) if self.board == Board.PRIVATE else None

    @cached_property
    def noise(self) -> float | None:
        """On the public board, the gap between leading teams that is likely to be luck."""
        return noise_of(self.competition) if self.board == Board.PUBLIC else None

    def __len__(self) -> int:
        return len(self._ranking)

    def __getitem__(self, positions: slice) -> list[Row]:
        start, stop, _ = positions.indices(len(self))
        return self._rows(enumerate(self._ranking.between(start, stop), start + 1))

    def row_of(self, team_id: int | None) -> Row | None:
        found = self._ranking.find(team_id) if team_id else None
        return found and self._rows([found])[0]

    def search(self, text: str, most: int) -> list[Row]:
        """The best-placed teams whose name, or a member's, holds the text."""
        text = storable(text)
        members = self.competition.memberships.filter(user__username__icontains=text).values("team")
        named = self.competition.teams.filter(Q(name_key__contains=name_key(text)) | Q(pk__in=members))
        return self._rows(sorted(filter(None, map(self._ranking.find, named.values_list("pk", flat=True))))[:most])

    def benchmarks(self) -> list[tuple[int, Row]]:
        """Each benchmark, best first, with the number of teams that match or beat it."""
        competition = self.competition
        return [
            (
                self._ranking.count_up_to(competition.sort_key(score)),
                Row(None, None, name, rounded(competition, score), 1, at),
            )
            for score, name, at in _benchmarks(competition, competition.uid, self.board, competition.upheavals)
        ]

    def with_benchmarks(self, start: int, stop: int) -> list[Row]:
        """A page of rows, with the benchmarks that fall on it in their places."""
        rows = self[start:stop]
        end = start + len(rows)
        for ahead, benchmark in reversed(self.benchmarks()):
            if start < ahead <= end or ahead == start == 0:
                rows.insert(ahead - start, benchmark)
        return rows

    def _rows(self, ranked: Iterable[tuple[int, Placing]]) -> list[Row]:
        competition = self.competition
        rows = [
            Row(rank, it.team_id, it.team, rounded(competition, it.score), it.entries, it.submitted_at, it.simulated)
            for rank, it in ranked
        ]
        if rows and self.board == Board.PRIVATE:
            self._add_final_facts(rows)
        return rows

    def _add_final_facts(self, rows: list[Row]) -> None:
        public, size = ranking_of(self.competition, Board.PUBLIC), len(self)
        estimates = estimates_between(self.competition, rows[0].rank or 0, rows[-1].rank or 0)
        for row in rows:
            assert row.rank and row.team_id
            in_public = public.find(row.team_id)
            row.rank_change = in_public[0] - row.rank if in_public else 0
            row.medal = medal_for(row.rank, size)
            for name, value in estimates.get(row.team_id, {}).items():
                setattr(row, name, value)

    @cached_property
    def _ranking(self) -> Ranking:
        return ranking_of(self.competition, self.board)


@lru_cache(maxsize=BOARDS_KEPT)
def _benchmarks(competition: Competition, uid: UUID, board: Board, upheavals: int) -> list[tuple[float, str, datetime]]:
    marks = competition.submissions.filter(kind=Kind.BENCHMARK, status=Status.SCORED, invalidated_for="")
    scored = marks.order_by("-pk").values_list(f"result__{board}", "description", "received_at")
    return sorted((mark for mark in scored if mark[0] is not None), key=lambda mark: competition.sort_key(mark[0]))
