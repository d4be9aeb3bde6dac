"""Standings, members and submissions as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from operator import attrgetter

from django.db.models import Case, F, When

from accounts.refusals import not_found
from competitions.viewer import Viewer
from leaderboard.analysis.certainty import ESTIMATE_FIELDS
from leaderboard.boards import Leaderboard, open_board
from leaderboard.models import Board
from submissions.history import show_all

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
SUBMISSION_COLUMNS = (
    *("id", "team", "submitted_by", "submitted_at", "kind", "status", "public_score", "private_score", "final"),
    *("automatic_final", "cv_score", "description", "file_name", "sha256", "error", "invalidated_for"),
)


def export(viewer: Viewer, name: str) -> bytes:
    """`name` is public, private, members or submissions. Before the reveal, exporting the private board is logged."""
    if name in Board.values:
        return standings_csv(open_board(viewer, name, preview=True))
    viewer.require_staff()
    if name == "members":
        members = viewer.competition.memberships.order_by("team__name_key", "id").annotate(
            captain=Case(When(team__captain=F("user"), then=True), default=False)
        )
        return _as_csv(
            ("team", "username", "captain", "accepted_rules_at", "disqualified_for"),
            members.values_list(
                "team__name", "user__username", "captain", "accepted_rules_at", "team__disqualified_for"
            ),
        )
    if name == "submissions":
        return _table(SUBMISSION_COLUMNS, show_all(viewer))
    raise not_found()


def standings_csv(board: Leaderboard) -> bytes:
    private = ("rank_change", "medal", *ESTIMATE_FIELDS) if board.board == Board.PRIVATE else ()
    return _table(("rank", "team", "score", "entries", "submitted_at", *private), board[:])


def _table(columns: Sequence[str], records: Iterable[object]) -> bytes:
    return _as_csv(columns, map(attrgetter(*columns), records))


def _as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    # With text always quoted, a spreadsheet that splits at semicolons finds no formula inside a name either.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # The mark tells Excel that it is UTF-8.


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value
