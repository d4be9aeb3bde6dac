"""Two teams head to head: for everyone after the reveal, and for judges on a logged click before it."""

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.refusals import Refusal
from competitions.viewer import Viewer
from leaderboard.analysis import duels
from podium.web.doors import competition_page, show


class Pair(forms.Form):
    first = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)
    second = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)


@competition_page
def compare(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    teams = duels.teams_to_compare(viewer)
    pair = Pair(request.POST if request.method == "POST" else request.GET)
    duel, obstacle = None, None if pair.is_valid() else "Choose the teams from the lists."
    first, second = pair.cleaned_data.get("first"), pair.cleaned_data.get("second")
    if not obstacle and (request.method == "POST" or viewer.competition.revealed_at):
        try:
            duel = duels.compare(viewer, first, second)
            first, second = duel.first.team_id, duel.second.team_id
        except Refusal as refusal:
            obstacle = refusal.message
    return show(
        request,
        viewer,
        "judging/compare.html",
        teams=teams,
        choices=[("first", first, "The leader"), ("second", second, "Its closest rival")],
        duel=duel,
        sides=duel and [duel.first, duel.second],
        obstacle=obstacle,
    )
