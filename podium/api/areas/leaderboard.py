"""Boards are polled by everyone at once, so their rows skip the serializers and are rendered once a version."""

import hashlib
from dataclasses import fields
from operator import attrgetter
from typing import Any

import orjson
from django.http import HttpResponse
from django.urls import path
from django.utils.cache import get_conditional_response
from drf_spectacular.utils import OpenApiParameter

from accounts.refusals import Refusal, invalid
from leaderboard.boards import Leaderboard, Row, open_board
from leaderboard.models import Board
from leaderboard.trends import Trends, trends_of
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import Search
from podium.api.paging import Page, page_of
from podium.api.replies import reply_from
from podium.page_cache import Rendered, rendered_pages

LARGEST_PAGE = 100_000
# Whatever else a Row holds appears on the private board alone.
COLUMNS: dict[str, tuple[str, ...]] = {
    Board.PUBLIC: ("rank", "team_id", "team", "score", "entries", "submitted_at", "simulated"),
    Board.PRIVATE: tuple(field.name for field in fields(Row)),
}
BOARD = OpenApiParameter(
    "board",
    enum=Board.values,
    default=Board.PUBLIC.value,
    description="Before the reveal only judges and organizers get the private board, and each look is logged.",
)
BENCHMARKS = OpenApiParameter("benchmarks", bool, default=False, description="Add benchmarks, with a null rank.")

BoardRow = reply_from(Row, "BoardRow", optional={*COLUMNS[Board.PRIVATE]} - {*COLUMNS[Board.PUBLIC]})


class BoardEndpoint(Endpoint):
    def board(self) -> Leaderboard:
        return open_board(self.viewer, self.request.query_params.get("board") or Board.PUBLIC, preview=True)


class Rows(BoardEndpoint):
    @operation(
        "Read a leaderboard",
        parameters=[BOARD, BENCHMARKS, JOIN_CODE],
        reply=page_of(BoardRow),
        other_replies={304: None},
        anonymous=True,
        submit_token=True,
    )
    def get(self) -> object:
        """`page_size` goes up to 100,000. Send the `ETag` back as `If-None-Match` to get 304 while nothing changes."""
        page, marks = Page.asked_by(self.request, LARGEST_PAGE), self._wants_benchmarks()
        board = self.board()
        key = (board.competition.uid, board.board.value, page.start, page.stop, marks)
        etag = f'"{hashlib.sha256(repr((key, board.version, COLUMNS[board.board])).encode()).hexdigest()[:32]}"'
        response = get_conditional_response(self.request, etag) if "HTTP_IF_NONE_MATCH" in self.request.META else None
        if response is None:
            rows = rendered_pages.get(key, board.version, lambda: _render(board, page, marks))
            envelope = _json(page.envelope(rows.total)).removesuffix(b"}")
            response = HttpResponse(b'%b,"results":%b}' % (envelope, rows.content), content_type="application/json")
        response["ETag"] = etag
        return response

    def _wants_benchmarks(self) -> bool:
        answer = self.request.query_params.get("benchmarks", "false").lower()
        if answer not in ("true", "1", "false", "0"):
            raise invalid("benchmarks", "Give true or false.")
        return answer in ("true", "1")


class OwnRow(BoardEndpoint):
    @operation("Read your own row of a leaderboard", parameters=[BOARD], reply=BoardRow, submit_token=True)
    def get(self) -> object:
        team = self.viewer.team()
        board = self.board()
        row = board.row_of(team.pk)
        if row is None:
            raise Refusal("not_ranked", "Your team is not on this leaderboard.", 404)
        return HttpResponse(_json(_records(board, [row])[0]), content_type="application/json")


class FoundRows(BoardEndpoint):
    @operation(
        "Search a leaderboard",
        query=Search,
        parameters=[BOARD, JOIN_CODE],
        reply=page_of(BoardRow),
        anonymous=True,
        submit_token=True,
    )
    def get(self) -> object:
        """The 1,000 best-placed teams whose name, or a member's, holds the text."""
        board = self.board()
        return self.page(_records(board, board.search(self.query["search"], 1000)))


class Movement(Endpoint):
    @operation(
        "Read how the public board has moved",
        parameters=[JOIN_CODE],
        reply=reply_from(Trends, "Trends"),
        anonymous=True,
        submit_token=True,
    )
    def get(self) -> object:
        """`moves` has the teams that gained or lost places `since` a recent moment."""
        return trends_of(open_board(self.viewer, Board.PUBLIC))


def _render(board: Leaderboard, page: Page, with_benchmarks: bool) -> Rendered:
    rows = board.with_benchmarks(page.start, page.stop) if with_benchmarks else board[page.start : page.stop]
    return Rendered(len(board), _json(_records(board, rows)))


def _records(board: Leaderboard, rows: list[Row]) -> list[dict[str, Any]]:
    columns = COLUMNS[board.board]
    return [dict(zip(columns, values, strict=True)) for values in map(attrgetter(*columns), rows)]


def _json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_UTC_Z)


urlpatterns = [
    path("competitions/<slug:slug>/leaderboard/", Rows.as_view()),
    path("competitions/<slug:slug>/leaderboard/search/", FoundRows.as_view()),
    path("competitions/<slug:slug>/leaderboard/mine/", OwnRow.as_view()),
    path("competitions/<slug:slug>/leaderboard/trends/", Movement.as_view()),
]
