"""Competitions, their pages and their boards, in the Kaggle clients' terms."""

import io
import zipfile
from typing import Any

from django.db.models import Q
from django.http import HttpResponse

from competitions.metrics import describe_metric
from competitions.viewer import Viewer
from leaderboard.boards import Leaderboard, open_board
from leaderboard.exports import standings_csv
from leaderboard.models import Board
from podium.addresses import absolute_url
from podium.api.areas.competition_shapes import matching, summarised
from podium.api.kaggle.rpc import Call, record, score_text
from podium.downloads import send_bytes

GROUPS = {
    "ENTERED": Q(joined=True),
    "HOSTED": Q(role__isnull=False),
    "UNLAUNCHED": Q(launched_at=None),
    "UNLAUNCHED_COMMUNITY": Q(launched_at=None),
}
ORDERS = {"EARLIEST_DEADLINE": "ends_at", "LATEST_DEADLINE": "-ends_at", "NUMBER_OF_TEAMS": "-team_count"}


def list_competitions(call: Call) -> dict[str, Any]:
    group = GROUPS.get(call["group"].removeprefix("COMPETITION_LIST_TAB_"), Q())
    order = ORDERS.get(call["sortBy"].removeprefix("COMPETITION_SORT_BY_"), "-created_at")
    found = summarised(call.caller, call.caller.competitions().filter(matching(call["search"])))
    competitions, more = call.page(found.filter(group).order_by(order, "-id"))
    return {"competitions": [_competition(call, competition) for competition in competitions], **more}


def list_pages(call: Call) -> dict[str, Any]:
    competition = call.viewer.competition
    metric = describe_metric(competition.metric)
    pages = {
        "overview": competition.overview,
        "evaluation": f"{metric.title}. {metric.description}",
        "rules": competition.rules,
    }
    return {
        "pages": [
            record(name=name, content=content, isPublished=True, mimeType="text/markdown")
            for name, content in pages.items()
            if call["pageName"].lower() in ("", name)
        ]
    }


def get_leaderboard(call: Call) -> dict[str, Any]:
    competition = call.viewer.competition
    rows, more = call.page(_current_board(call.viewer))
    entries = [
        record(
            teamId=it.team_id, teamName=it.team, submissionDate=it.submitted_at, score=score_text(competition, it.score)
        )
        for it in rows
    ]
    return {"submissions": entries, **more}


def download_leaderboard(call: Call) -> HttpResponse:
    slug, board = call.viewer.competition.slug, _current_board(call.viewer)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        zipped.writestr(f"{slug}-{board.board}-leaderboard.csv", standings_csv(board))
    return send_bytes(packed.getvalue(), f"{slug}.zip", "application/zip")


def _current_board(viewer: Viewer) -> Leaderboard:
    """The clients know of one board: as on Kaggle, the public one until the results are final."""
    return open_board(viewer, Board.PRIVATE if viewer.competition.revealed_at else Board.PUBLIC)


def _competition(call: Call, competition: Any) -> dict[str, Any]:
    return record(
        ref=competition.slug,
        id=competition.pk,
        title=competition.title,
        description=competition.tagline,
        url=absolute_url(call.request, competition.get_absolute_url()),
        category=competition.state,
        evaluationMetric=competition.metric,
        enabledDate=competition.starts_at,
        deadline=competition.ends_at,
        mergerDeadline=competition.merger_deadline,
        newEntrantDeadline=competition.entry_deadline,
        maxDailySubmissions=competition.daily_limit,
        maxTeamSize=competition.max_team_size,
        submissionsDisabled=competition.paused,
        teamCount=competition.team_count,
        userHasEntered=competition.joined,
        userRank=_own_rank(call.caller.view(competition.slug)) if competition.joined else None,
    )


def _own_rank(viewer: Viewer) -> int | None:
    row = _current_board(viewer).row_of(viewer.team_id)
    return row.rank if row else None
