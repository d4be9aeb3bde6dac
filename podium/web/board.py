"""The leaderboard page, and the fragment that it polls."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.shortcuts import render
from django.urls import path

from competitions.viewer import Viewer
from leaderboard.boards import Leaderboard, open_board
from leaderboard.models import Board
from podium.web.doors import PAGE_SIZE, competition_page, paginate, show


def board_context(request: HttpRequest, viewer: Viewer, board: Leaderboard) -> dict[str, Any]:
    page = paginate(request, range(len(board)))
    start, own = (page.number - 1) * PAGE_SIZE, board.row_of(viewer.team_id)
    return {
        "board": board,
        "page": page,
        "rows": board.with_benchmarks(start, start + PAGE_SIZE),
        "own": own,
        "own_page": own and own.rank and (own.rank - 1) // PAGE_SIZE + 1,
        "etag": _etag(viewer, board),
    }


@competition_page
def leaderboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "board/page.html", **board_context(request, viewer, _asked_board(request, viewer)))


@competition_page
def rows(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = _asked_board(request, viewer)
    if request.headers.get("If-None-Match") == _etag(viewer, board):
        return HttpResponseNotModified()
    context = {"viewer": viewer, "competition": viewer.competition, **board_context(request, viewer, board)}
    response = render(request, "board/live.html", context)
    response["ETag"], response["Cache-Control"] = context["etag"], "private, no-cache"
    return response


def _asked_board(request: HttpRequest, viewer: Viewer) -> Leaderboard:
    return open_board(
        viewer, request.GET.get("board", Board.PRIVATE if viewer.competition.revealed_at else Board.PUBLIC)
    )


def _etag(viewer: Viewer, board: Leaderboard) -> str:
    return f'"{board.version}-{viewer.team_id}"'


urlpatterns = [path("", leaderboard, name="leaderboard"), path("rows/", rows, name="board_rows")]
