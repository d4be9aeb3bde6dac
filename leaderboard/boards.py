"""Reading a leaderboard. `open_board` checks access; nothing else hands out rows."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Func, OuterRef, Q, QuerySet, Subquery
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
from leaderboard.models import RANK_ORDER, Board, Standing
from submissions.models import Kind, Status
from submissions.visibility import rounded

ROW_COLUMNS = ("team", "team__name", "score", "entries", "submitted_at", "team__simulated")
# Keeps a page number of any size within what a database takes as an offset.
MAX_ROWS = 2**31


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
        return self._size

    def __getitem__(self, positions: slice) -> list[Row]:
        start, stop, _ = positions.indices(MAX_ROWS)
        found = self._ordered.values_list(*ROW_COLUMNS)[start:stop]
        return self._with_estimates([self._row(rank, *columns) for rank, columns in enumerate(found, start + 1)])

    def row_of(self, team_id: int | None) -> Row | None:
        """One query, so that the rank belongs to the score however fast the board moves."""
        if not team_id:
            return None
        key, moment, submission_id = map(OuterRef, RANK_ORDER)
        earlier = Q(submitted_at__lt=moment) | Q(submitted_at=moment, submission_id__lt=submission_id)
        ahead = self._ordered.order_by().filter(Q(sort_key__lt=key) | earlier, sort_key__lte=key)
        rank = Subquery(ahead.values(count=Func("id", function="COUNT"))) + 1
        own = self._ordered.filter(team=team_id).annotate(rank=rank).values_list("rank", *ROW_COLUMNS).first()
        return self._with_estimates([self._row(*own)])[0] if own else None

    def search(self, text: str, most: int) -> list[Row]:
        """The best-placed teams whose name, or a member's, holds the text."""
        text = storable(text)
        members = self.competition.memberships.filter(user__username__icontains=text).values("team")
        named = Q(team__name_key__contains=name_key(text)) | Q(team__in=members)
        found = list(self._ordered.filter(named).values_list(*ROW_COLUMNS)[:most])
        ranks = self._ranks() if found else {}
        return self._with_estimates([self._row(ranks[each[0]], *each) for each in found if each[0] in ranks])

    def benchmarks(self) -> list[tuple[int, Row]]:
        """Each benchmark, best first, with the number of teams that match or beat it."""
        marks = self.competition.submissions.filter(kind=Kind.BENCHMARK, status=Status.SCORED, invalidated_for="")
        scored = marks.values_list(f"result__{self.board}", "description", "received_at")
        return [
            (
                self._ordered.filter(sort_key__lte=self.competition.sort_key(score)).count(),
                Row(None, None, name, rounded(self.competition, score), 1, moment),
            )
            for score, name, moment in sorted(
                (mark for mark in scored if mark[0] is not None), key=lambda mark: self.competition.sort_key(mark[0])
            )
        ]

    def with_benchmarks(self, start: int, stop: int) -> list[Row]:
        """A page of rows, with the benchmarks that fall on it in their places."""
        rows = self[start:stop]
        end = start + len(rows)
        for ahead, benchmark in reversed(self.benchmarks()):
            if start < ahead <= end or ahead == start == 0:
                rows.insert(ahead - start, benchmark)
        return rows

    def _row(self, rank: int, team_id: int, name: str, score: float, *rest: Any) -> Row:
        row = Row(rank, team_id, name, rounded(self.competition, score), *rest)
        if self.board == Board.PRIVATE:
            # A team that scored since the public ranks were read has no move to show yet.
            row.rank_change = self._public_ranks.get(team_id, rank) - rank
            row.medal = medal_for(rank, len(self))
        return row

    def _with_estimates(self, rows: list[Row]) -> list[Row]:
        if rows and self.board == Board.PRIVATE:
            estimates = estimates_between(self.competition, rows[0].rank or 0, rows[-1].rank or 0)
            for row in rows:
                for name, value in estimates.get(row.team_id or 0, {}).items():
                    setattr(row, name, value)
        return rows

    @property
    def _ordered(self) -> QuerySet[Standing]:
        return Standing.objects.filter(competition=self.competition, board=self.board).order_by(*RANK_ORDER)

    @cached_property
    def _size(self) -> int:
        return self._ordered.count()

    @cached_property
    def _public_ranks(self) -> dict[int | None, int]:
        return Leaderboard(self.competition, Board.PUBLIC)._ranks()

    def _ranks(self) -> dict[int | None, int]:
        return {team_id: rank for rank, team_id in enumerate(self._ordered.values_list("team", flat=True), 1)}
