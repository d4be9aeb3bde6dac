"""What a competition tells its readers, and joining it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import path

from accounts.refusals import Refusal
from accounts.users import signed_in
from competitions import data_files, joining
from competitions.archives import archive_for
from competitions.metrics import describe_metric
from competitions.solutions import public_facts
from competitions.viewer import Viewer
from leaderboard.boards import open_board
from leaderboard.models import Board
from podium.downloads import send_stored
from podium.web.doors import bound_data, competition_page, errors_into, obstacle_to, show
from podium.web.starter import offers_notebook
from submissions.merges import invitations_for

LEADERS_SHOWN = 5


class JoinForm(forms.Form):
    team_name = forms.CharField(
        required=False, max_length=60, help_text="Empty: your user name. You can rename it and invite others later."
    )
    accept_rules = forms.BooleanField(label="I accept the rules")


@competition_page
def overview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    competition = viewer.competition
    board = open_board(viewer, Board.PRIVATE if competition.revealed_at else Board.PUBLIC)
    return show(
        request,
        viewer,
        "competition/overview.html",
        metric=describe_metric(competition.metric),
        leaders=board[:LEADERS_SHOWN],
        team_count=competition.teams.count(),
    )


@competition_page
def evaluation(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    competition = viewer.competition
    metric = describe_metric(competition.metric)
    return show(request, viewer, "competition/evaluation.html", metric=metric, facts=public_facts(competition))


@competition_page
def rules(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "competition/rules.html")


@competition_page
def join(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    slug = viewer.competition.slug
    if viewer.team_id:
        return redirect("data", slug)
    signed_in(request.user)
    if obstacle := obstacle_to(joining.check_may_join, viewer):
        return show(request, viewer, "competition/join.html", obstacle=obstacle)
    form = JoinForm(bound_data(request))
    if form.is_valid():
        with errors_into(form):
            if joining.join(viewer, **form.cleaned_data) is None:
                return redirect("join", slug)
            messages.success(request, "You are in. Good luck!")
            if invite_code := request.session.pop(f"invite:{slug}", None):
                return redirect("team_link", slug, invite_code)
            return redirect("team" if invitations_for(viewer).exists() else "data", slug)
    return show(request, viewer, "competition/join.html", form=form)


@competition_page
def data(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    try:
        files = data_files.files_for(viewer)
    except Refusal as refusal:
        return show(request, viewer, "competition/data.html", obstacle=refusal)
    return show(
        request,
        viewer,
        "competition/data.html",
        files=files.exclude(data_files.WITHHELD),
        notebook=offers_notebook(viewer),
    )


@competition_page
def download_file(request: HttpRequest, viewer: Viewer, name: str) -> HttpResponseBase:
    file = data_files.file_for(viewer, name.replace("\0", ""))
    return send_stored(request, file, file.name)


@competition_page
def download_all(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    return send_stored(request, archive_for(viewer), f"{viewer.competition.slug}.zip")


urlpatterns = [
    path("", overview, name="overview"),
    path("evaluation/", evaluation, name="evaluation"),
    path("rules/", rules, name="rules"),
    path("join/", join, name="join"),
    path("data/", data, name="data"),
    path("data/all.zip", download_all, name="download_all"),
    path("data/files/<str:name>", download_file, name="download_file"),
]
