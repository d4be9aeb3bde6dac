"""The judges' room: what holds up the reveal, flags, a preview of the private board, and the reveal itself."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse

from competitions.viewer import Viewer
from leaderboard import reveal
from leaderboard.analysis.flags import flags, private_flags
from leaderboard.boards import open_board
from leaderboard.models import Board
from podium.web.doors import action, competition_page, go_to, obstacle_to, paginate, show
from podium.web.judging.flags import all_flags
from podium.web.judging.uncertainty import compare
from submissions import history, rescoring, rulings, visibility

FLAGS_IN_ROOM = 10
PREVIEW_ROWS = 200


@competition_page
def room(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_staff()
    competition = viewer.competition
    obstacle = obstacle_to(reveal.check_ready, competition)
    page = paginate(request, visibility.submissions_for(viewer).filter(pk__in=rulings.unsettled(competition)))
    found = flags(viewer)
    return show(
        request,
        viewer,
        "judging/room.html",
        obstacle=obstacle,
        page=page,
        submissions=history.show(viewer, page),
        progress=rescoring.progress(competition),
        all_flags=found,
        flags=found[:FLAGS_IN_ROOM],
    )


@action("judging")
def preview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_staff()
    board = open_board(viewer, Board.PRIVATE, preview=True)
    page = Paginator(range(len(board)), PREVIEW_ROWS).get_page(request.POST.get("page"))
    rows = board.with_benchmarks((page.number - 1) * PREVIEW_ROWS, page.number * PREVIEW_ROWS)
    found = private_flags(viewer, board)[:]
    return show(request, viewer, "judging/preview.html", board=board, page=page, rows=rows, flags=found)


@action("judging")
def retry_all(request: HttpRequest, viewer: Viewer) -> str:
    return f"Submissions sent for scoring again: {rulings.retry_all(viewer):,}."


@action("judging")
def reveal_at_once(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    reveal.reveal(viewer)
    messages.success(request, "The final results are public.")
    return go_to(request, reverse("leaderboard", args=[viewer.competition.slug]))


urlpatterns = [
    path("", room, name="judging"),
    path("preview/", preview, name="preview_private"),
    path("compare/", compare, name="compare"),
    path("flags/", all_flags, name="flags"),
    path("retry/", retry_all, name="retry_all"),
    path("reveal/", reveal_at_once, name="reveal"),
]
