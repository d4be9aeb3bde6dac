"""The parts of the leaderboard page that all readers share. They are rendered as for a visitor, and kept."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from community.awards import awards_for
from community.writeups import teams_with_writeups
from competitions.viewer import Viewer
from leaderboard import trends
from leaderboard.boards import Leaderboard, Row
from leaderboard.reranking import rulings_since_reveal
from podium.page_cache import PageCache, Rendered, rendered_pages
from podium.web import charts
from podium.web.doors import PAGE_SIZE, paginate, text

# The noise, and the moment that moves are counted from, change without a new version of the board.
KEPT_SECONDS = 10
Context = dict[str, Any]
# Most scores change no row of a given page, and comparing its rows is thirty times as quick as rendering them.
_recent_panels = PageCache(max_bytes=4_000_000)


def notes(board: Leaderboard) -> SafeString:
    def render() -> Rendered:
        rulings = rulings_since_reveal(board.competition)
        return _render(board, "board/notes.html", {"awards": awards_for(_visitor(board)), "rulings": rulings})

    # Until the reveal there is only the noise to note, which a new score does not change.
    version = board.version if board.competition.revealed_at else str(board.competition.solution_id)
    return SafeString(_kept(board, "notes", version, render))


def panel(request: HttpRequest, board: Leaderboard, own_team_id: int | None) -> SafeString:
    """The rows that the query asks for, with the reader's own marked."""
    if search := text(request.GET, "q"):  # Never kept: it matches members, who come and go within a version.
        context = {"search": search, **_rows_context(board, board.search(search, PAGE_SIZE))}
        html = _render(board, "board/panel.html", context).content.decode()
    else:
        html = _kept(board, f"panel?{request.GET.urlencode()}", board.version, lambda: _page(request, board))
    own_row = f'<tr id="team-{own_team_id}"'
    return SafeString(html.replace(own_row, f'{own_row} class="own"', 1) if own_team_id else html)


def leaders(board: Leaderboard, version: str) -> str:
    def render() -> Rendered:
        return _render(board, "board/leaders.html", {"chart": charts.leaders(board), "version": version})

    return _kept(board, "leaders", version, render)


def _page(request: HttpRequest, board: Leaderboard) -> Rendered:
    competition, page = board.competition, paginate(request, range(len(board)))
    start = (page.number - 1) * PAGE_SIZE
    context = _rows_context(board, board.with_benchmarks(start, start + PAGE_SIZE))
    render = partial(_render, board, "board/panel.html", context | {"page": page}, request.GET)
    if competition.revealed_at:
        return render()
    all_that_shows = (context, page.number, page.paginator.num_pages, competition.decimals)
    return _recent_panels.get(request.get_full_path(), all_that_shows, render)


def _rows_context(board: Leaderboard, rows: list[Row]) -> Context:
    if board.competition.revealed_at:
        return {"rows": rows, "writeups": teams_with_writeups(_visitor(board))}
    moves = trends.moves(board.competition, rows)
    return {"rows": rows, "moves": moves, "since": trends.movement_since(board.competition)}


def _kept(board: Leaderboard, part: str, version: str, render: Callable[[], Rendered]) -> str:
    key = (board.competition.uid, board.board, part)
    return rendered_pages.get(key, (version, time.time() // KEPT_SECONDS), render).content.decode()


def _render(board: Leaderboard, template: str, context: Context, query: QueryDict | None = None) -> Rendered:
    nobodys_request = HttpRequest()
    nobodys_request.GET = query or QueryDict()  # type: ignore[assignment]
    html = render_to_string(template, {"board": board, "competition": board.competition, **context}, nobodys_request)
    return Rendered(len(board), html.encode())


def _visitor(board: Leaderboard) -> Viewer:
    return Viewer(board.competition, AnonymousUser())
