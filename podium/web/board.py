"""The leaderboard page, and the fragments that it polls."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.shortcuts import render
from django.urls import path

from community.awards import awards_for
from community.writeups import teams_with_writeups
from competitions.viewer import Viewer
from leaderboard import trends
from leaderboard.boards import Leaderboard, open_board
from leaderboard.models import Board
from leaderboard.reranking import rulings_since_reveal
from podium.web import charts
from podium.web.doors import PAGE_SIZE, competition_page, paginate, show, text


def polled(
    request: HttpRequest, viewer: Viewer, version: str, template: str, context: Callable[[], dict[str, Any]]
) -> HttpResponse:
    """A fragment that is rendered only if the version differs from the one that the page has."""
    if request.headers.get("If-None-Match") == f'"{version}"':
        return HttpResponseNotModified()
    response = render(request, template, {"viewer": viewer, "competition": viewer.competition, **context()})
    response["ETag"], response["Cache-Control"] = f'"{version}"', "private, no-store"
    return response


@competition_page
def leaderboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "board/page.html", **_board_context(request, viewer, _asked_board(request, viewer)))


@competition_page
def rows(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = _asked_board(request, viewer)
    return polled(
        request, viewer, _version(viewer, board), "board/live.html", lambda: _board_context(request, viewer, board)
    )


@competition_page
def leaders(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = open_board(viewer, Board.PUBLIC)
    return polled(
        request,
        viewer,
        board.version,
        "board/leaders.html",
        lambda: {"chart": charts.leaders(board), "version": board.version},
    )


def _asked_board(request: HttpRequest, viewer: Viewer) -> Leaderboard:
    default = Board.PRIVATE if viewer.competition.revealed_at else Board.PUBLIC
    return open_board(viewer, request.GET.get("board", default))


def _version(viewer: Viewer, board: Leaderboard) -> str:
    return f"{board.version}-{viewer.team_id}"


def _board_context(request: HttpRequest, viewer: Viewer, board: Leaderboard) -> dict[str, Any]:
    competition, own = viewer.competition, board.row_of(viewer.team_id)
    context: dict[str, Any] = {"board": board, "own": own, "version": _version(viewer, board)}
    if own and own.rank:
        context["own_page"] = (own.rank - 1) // PAGE_SIZE + 1
    if search := text(request.GET, "q"):
        context |= {"search": search, "rows": board.search(search, PAGE_SIZE)}
    else:
        page = paginate(request, range(len(board)))
        start = (page.number - 1) * PAGE_SIZE
        context |= {"page": page, "rows": board.with_benchmarks(start, start + PAGE_SIZE)}
    if competition.revealed_at:
        context |= {"awards": awards_for(viewer), "writeups": teams_with_writeups(viewer)}
        context["rulings"] = rulings_since_reveal(competition)
    else:
        earlier = trends.earlier_ranks(competition)
        context["since"] = trends.movement_since(competition)
        context["moves"] = {
            row.team_id: earlier[row.team_id] - row.rank for row in context["rows"] if row.team_id in earlier
        }
    return context


urlpatterns = [
    path("", leaderboard, name="leaderboard"),
    path("rows/", rows, name="board_rows"),
    path("leaders/", leaders, name="board_leaders"),
]
