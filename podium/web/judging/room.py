"""The judges' room: what holds up the reveal, a preview of the private board, and the reveal itself."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse

from accounts.refusals import Refusal
from competitions.viewer import Viewer
from leaderboard import reveal
from leaderboard.boards import open_board
from leaderboard.models import Board
from podium.web.doors import action, competition_page, go_to, paginate, show
from submissions import history, rescoring, rulings, visibility


@competition_page
def room(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_staff()
    competition = viewer.competition
    try:
        reveal.check_ready(competition)
        obstacle = None
    except Refusal as refusal:
        obstacle = refusal.message
    page = paginate(request, visibility.submissions_for(viewer).filter(pk__in=rulings.unsettled(competition)))
    return show(
        request,
        viewer,
        "judging/room.html",
        obstacle=obstacle,
        page=page,
        submissions=history.show(viewer, page),
        progress=rescoring.progress(competition),
    )


@action("judging")
def preview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_staff()
    board = open_board(viewer, Board.PRIVATE, preview=True)
    return show(request, viewer, "judging/preview.html", board=board, rows=board.with_benchmarks(0, len(board)))


@action("judging")
def reveal_at_once(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    reveal.reveal(viewer)
    messages.success(request, "The final results are public.")
    return go_to(request, reverse("leaderboard", args=[viewer.competition.slug]))


urlpatterns = [
    path("", room, name="judging"),
    path("preview/", preview, name="preview_private"),
    path("reveal/", reveal_at_once, name="reveal"),
]
