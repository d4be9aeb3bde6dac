"""The shake-up report."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.urls import path

from competitions.viewer import Viewer
from leaderboard.boards import open_board
from leaderboard.models import Board
from leaderboard.shake_up import Move, best_unpicked, shake_up
from podium.web import charts
from podium.web.doors import competition_page, show
from submissions import history, visibility

SLOPE_PLACES = 15


@dataclass(frozen=True)
class Slope:
    """The top places of both boards, and a line for each team that is in either."""

    public: list[Move | None]
    private: list[Move]
    # (row on the left, row on the right, move). A rank below the chart leaves it at the bottom.
    lines: list[tuple[float, float, Move]]


def slope_of(moves: list[Move]) -> Slope:
    places = min(SLOPE_PLACES, len(moves))
    by_public = {move.public_rank: move for move in moves}

    def height(rank: int) -> float:
        return min(rank, places + 3) - 0.5

    return Slope(
        public=[by_public.get(rank) for rank in range(1, places + 1)],
        private=moves[:places],
        lines=[
            (height(move.public_rank), height(move.private_rank), move)
            for move in moves
            if min(move.public_rank, move.private_rank) <= places
        ],
    )


@competition_page
def report(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    found = shake_up(viewer)
    own = history.show(viewer, visibility.submissions_for(viewer)) if viewer.team_id else []
    return show(
        request,
        viewer,
        "shake_up/report.html",
        report=found,
        slope=slope_of(found.moves),
        scatter=charts.ranks(found.moves, viewer.team_id),
        leaders=charts.leaders(open_board(viewer, Board.PUBLIC)),
        own_chart=charts.public_against_private(own),
        unpicked=best_unpicked(viewer) if viewer.team_id else None,
    )


urlpatterns = [path("", report, name="shake_up")]
