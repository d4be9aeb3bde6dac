"""The view for a room's screen. It shows the public board alone, whoever is signed in."""

from typing import Any

import segno
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import path, reverse

from competitions.viewer import Viewer
from leaderboard.boards import Leaderboard, open_board
from leaderboard.models import Board
from leaderboard.trends import latest_improvements
from podium.addresses import absolute_url
from podium.web.desk.access import join_link
from podium.web.doors import competition_page, polled, show

ROWS = 10


@competition_page
def projector(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    link = join_link(request, viewer) or absolute_url(request, reverse("home"))
    code = segno.make_qr(link).svg_data_uri(light="#fff", border=2, omitsize=True)
    return show(
        request, viewer, "projector/page.html", link=link, qr_code=code, **_live(open_board(viewer, Board.PUBLIC))
    )


@competition_page
def live(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = open_board(viewer, Board.PUBLIC)
    return polled(
        request,
        _version(board),
        lambda: render_to_string("projector/live.html", {"competition": viewer.competition, **_live(board)}),
    )


def _version(board: Leaderboard) -> str:
    return f"{board.version}-{board.competition.state}"


def _live(board: Leaderboard) -> dict[str, Any]:
    return {
        "rows": board[:ROWS],
        "team_count": len(board),
        "improvements": latest_improvements(board.competition),
        "version": _version(board),
    }


urlpatterns = [path("", projector, name="projector"), path("live/", live, name="projector_live")]
