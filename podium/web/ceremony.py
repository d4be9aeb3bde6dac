"""The ceremony, for a projector."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path

from competitions.tracks import linked_tracks
from competitions.viewer import Viewer
from leaderboard import ceremony, reveal
from leaderboard.boards import Row
from podium.templatetags.pages import score
from podium.web.doors import action, competition_page, obstacle_to, page_or_action, posted, show


class AnnouncedForm(forms.Form):
    teams = forms.RegexField(r"\A(\d{1,18} ?)*\Z", max_length=500, required=False)


@competition_page
def lobby(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_staff()
    competition = viewer.competition
    obstacle = None if competition.revealed_at else obstacle_to(reveal.check_ready, competition)
    siblings = linked_tracks(competition).exclude(pk=competition.pk)
    return show(request, viewer, "ceremony/lobby.html", obstacle=obstacle, siblings=siblings)


@action("ceremony")
def stage(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    script = ceremony.prepare(viewer)

    def line(row: Row) -> dict[str, Any]:
        shown = score(row.score, viewer.competition.decimals)
        return {"id": row.team_id, "team": row.team, "rank": row.rank, "score": shown, "move": row.rank_change}

    lines = {"public": list(map(line, script.public)), "final": list(map(line, script.final))}
    return show(request, viewer, "ceremony/stage.html", script=script, lines=lines)


@action("ceremony")
def finish(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_staff()
    ceremony.finish(viewer, [int(team_id) for team_id in posted(request, AnnouncedForm)["teams"].split()])
    return JsonResponse({"trigger": "revealed"})


urlpatterns = [
    path("", page_or_action(lobby, stage), name="ceremony"),
    path("finish/", finish, name="finish_ceremony"),
]
