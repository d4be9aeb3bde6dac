"""How far the reveal moved the teams, and what each team could have had."""

from dataclasses import dataclass

from competitions.viewer import Viewer
from leaderboard.boards import open_board
from leaderboard.models import Board
from submissions import history, visibility
from submissions.models import Kind

BIGGEST = 5


@dataclass(frozen=True)
class Move:
    team_id: int | None
    team: str
    public_rank: int
    private_rank: int
    change: int


@dataclass(frozen=True)
class ShakeUp:
    # The mean of |private rank − public rank|, divided by the number of teams.
    figure: float
    mean_move: float
    rises: list[Move]
    falls: list[Move]
    moves: list[Move]


@dataclass(frozen=True)
class Unpicked:
    """A team's best submission on the private rows among those that did not count."""

    submission_id: int
    description: str
    public_score: float | None
    private_score: float | None
    # The rank that the team would have had with it, if that is better than the one that it got.
    better_rank: int | None


def shake_up(viewer: Viewer) -> ShakeUp:
    moves = [
        Move(row.team_id, row.team, rank + (row.rank_change or 0), rank, row.rank_change or 0)
        for rank, row in enumerate(open_board(viewer, Board.PRIVATE)[:], 1)
    ]
    teams = len(moves) or 1
    mean_move = sum(abs(move.change) for move in moves) / teams
    return ShakeUp(
        figure=mean_move / teams,
        mean_move=mean_move,
        rises=sorted((move for move in moves if move.change > 0), key=lambda move: -move.change)[:BIGGEST],
        falls=sorted((move for move in moves if move.change < 0), key=lambda move: move.change)[:BIGGEST],
        moves=moves,
    )


def best_unpicked(viewer: Viewer) -> Unpicked | None:
    competition, team = viewer.competition, viewer.team()
    own = open_board(viewer, Board.PRIVATE).row_of(team.pk)
    scored = visibility.submissions_for(viewer).filter(kind=Kind.ENTRY, invalidated_for="")
    best_first = scored.exclude(result__private=None).order_by(
        "-result__private" if competition.higher_is_better else "result__private", "received_at", "id"
    )
    shown = history.show(viewer, best_first)
    best = next((it for it in shown if not (it.final or it.automatic_final)), None)
    if best is None or own is None or own.rank is None:
        return None
    key = competition.sort_key(best_first.values_list("result__private", flat=True).get(pk=best.id) or 0.0)
    others = competition.standings.filter(board=Board.PRIVATE).exclude(team=team)
    ahead = others.filter(sort_key__lt=key) | others.filter(sort_key=key, submitted_at__lte=best.submitted_at)
    rank = ahead.count() + 1
    return Unpicked(best.id, best.description, best.public_score, best.private_score, rank if rank < own.rank else None)
