"""Uploading a submission, watching it being scored, and a team's history."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from competitions.solutions import public_facts
from competitions.viewer import Viewer
from leaderboard.boards import open_board
from leaderboard.models import Board
from podium.api.snippets import submit_snippets
from podium.downloads import send_stored
from podium.receipt import received_at
from podium.web import charts
from podium.web.doors import action, competition_page, obstacle_to, page_or_action, paginate, posted, show, wants_json
from submissions import history, intake, picks, visibility
from submissions.models import Status
from submissions.quota import quota_of


class NoteForm(forms.Form):
    description = forms.CharField(required=False, max_length=500)
    cv_score = forms.FloatField(label="Your cross-validation score", required=False)


class UploadForm(NoteForm):
    file = forms.FileField(allow_empty_file=True)


@competition_page
def submit_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    competition = viewer.competition
    if viewer.team_id is None:
        return redirect("join", competition.slug)
    obstacle = obstacle_to(intake.find_slot, viewer)
    return show(
        request,
        viewer,
        "submit/page.html",
        form=UploadForm(),
        obstacle=obstacle,
        facts=public_facts(competition),
        snippets=submit_snippets(request, competition),
        **_history_context(request, viewer),
    )


@action("submit")
def take_upload(request: HttpRequest, viewer: Viewer) -> HttpResponse | str:
    values = posted(request, UploadForm)
    submission = intake.submit(viewer, values.pop("file"), received_at(request), **values)
    if wants_json(request):
        return JsonResponse({"follow": reverse("submission_outcome", args=[viewer.competition.slug, submission.pk])})
    return "Your file is being scored."


@competition_page
def outcome(request: HttpRequest, viewer: Viewer, submission_id: int) -> HttpResponse:
    shown = history.show_one(viewer, submission_id)
    if shown.status == Status.PENDING:
        return show(request, viewer, "submit/outcome.html", submission=shown)
    viewer.competition.refresh_from_db()  # The board's version as of this score.
    board = open_board(viewer, Board.PUBLIC)
    response = show(
        request, viewer, "submit/outcome.html", submission=shown, own=board.row_of(viewer.team_id), board=board
    )
    response["HX-Trigger"] = "submissions-changed"
    return response


@competition_page
def team_history(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "submit/history.html", **_history_context(request, viewer))


def _history_context(request: HttpRequest, viewer: Viewer) -> dict[str, Any]:
    quota = quota_of(viewer.competition, viewer.team())
    shown = history.show(viewer, visibility.submissions_for(viewer))
    return {
        "quota": quota,
        "page": paginate(request, shown),
        "pending": any(submission.status == Status.PENDING for submission in shown),
        "progress_chart": charts.progress(viewer.competition, shown),
        "validation_chart": charts.validation(shown),
    }


@competition_page
def download(request: HttpRequest, viewer: Viewer, submission_id: int) -> HttpResponseBase:
    submission = visibility.submission_for(viewer, submission_id)
    return send_stored(request, submission, submission.file_name)


@action("submit")
def pick(request: HttpRequest, viewer: Viewer, submission_id: int) -> HttpResponse | str:
    picks.set_pick(viewer, submission_id, request.POST.get("final") == "yes")
    return _refresh_history(request, "Your final picks are saved.")


@action("submit")
def annotate(request: HttpRequest, viewer: Viewer, submission_id: int) -> HttpResponse | str:
    history.annotate(viewer, submission_id, **posted(request, NoteForm))
    return _refresh_history(request, "Saved.")


def _refresh_history(request: HttpRequest, message: str) -> HttpResponse | str:
    return JsonResponse({"trigger": "submissions-changed"}) if wants_json(request) else message


urlpatterns = [
    path("", page_or_action(submit_page, take_upload), name="submit"),
    path("history/", team_history, name="submission_history"),
    path("<int:submission_id>/outcome/", outcome, name="submission_outcome"),
    path("<int:submission_id>/file/", download, name="download_submission"),
    path("<int:submission_id>/pick/", pick, name="pick"),
    path("<int:submission_id>/note/", annotate, name="annotate"),
]
