"""The leaderboard page, and the fragments that it polls."""

import hashlib
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import path

from competitions.viewer import Viewer
from leaderboard import trends
from leaderboard.boards import Leaderboard, open_board
from leaderboard.models import Board
from podium.templatetags.announcement_bar import news_headers
from podium.web import board_parts
from podium.web.doors import PAGE_SIZE, competition_page, paginate, polled, show, text


@competition_page
def leaderboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "board/page.html", **_board_context(request, viewer, _asked_board(request, viewer)))


@competition_page
def rows(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = _asked_board(request, viewer)
    return polled(
        request,
        _version(viewer, board),
        lambda: render_to_string("board/live.html", _board_context(request, viewer, board)),
        news_headers(viewer.competition),
    )


@competition_page
def leaders(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = open_board(viewer, Board.PUBLIC)
    # Most scores leave the leaders as they are.
    version = hashlib.sha256(repr(board[: trends.LEADERS]).encode()).hexdigest()[:32]
    return polled(request, version, lambda: board_parts.leaders(board, version))


def _asked_board(request: HttpRequest, viewer: Viewer) -> Leaderboard:
    default = Board.PRIVATE if viewer.competition.revealed_at else Board.PUBLIC
    return open_board(viewer, request.GET.get("board", default))


def _version(viewer: Viewer, board: Leaderboard) -> str:
    return f"{board.version}-{viewer.team_id}"


def _board_context(request: HttpRequest, viewer: Viewer, board: Leaderboard) -> dict[str, Any]:
    own, search = board.row_of(viewer.team_id), text(request.GET, "q")
    context = {
        "competition": viewer.competition,
        "board": board,
        "version": _version(viewer, board),
        "query": urlencode({**request.GET.dict(), "board": board.board}),
        "search": search,
        "notes": board_parts.notes(board),
        "panel": board_parts.panel(request, board, viewer.team_id),
    }
    if own and own.rank:
        own_page = (own.rank - 1) // PAGE_SIZE + 1
        in_view = not search and own_page == paginate(request, range(len(board))).number
        context |= {"own": own, "own_page": None if in_view else own_page}
    return context


urlpatterns = [
    path("", leaderboard, name="leaderboard"),
    path("rows/", rows, name="board_rows"),
    path("leaders/", leaders, name="board_leaders"),
]
