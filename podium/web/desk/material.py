"""The organizer's desk: the solution, data files, test submissions and benchmarks."""

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import path

from accounts.refusals import invalid
from competitions import data_files, solutions
from competitions.metrics import describe_metric
from competitions.tracks import linked_tracks
from competitions.viewer import Viewer
from podium.downloads import send_path
from podium.web.competition_forms import SolutionForm
from podium.web.doors import action, competition_page, page_or_action, paginate, posted, require_unchanged, show, text
from submissions import corrections, history, intake, rescoring, visibility
from submissions.models import Kind, Status


class TrialForm(forms.Form):
    file = forms.FileField(label="Predictions")
    benchmark = forms.CharField(
        label="Benchmark name", required=False, max_length=60, help_text="With a name, it is shown on the leaderboard."
    )


@competition_page
def solution_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_organizer()
    competition = viewer.competition
    version = solutions.newest(competition)
    current, options = version or competition, version.options if version else {}
    initial = {
        **options,
        "metric": current.metric,
        "metric_params": current.metric_params,
        "public_percent": round(100 * options.get("public_share", 0.3), 4),
        "labels": ", ".join(options.get("labels", [])),
    }
    return show(
        request,
        viewer,
        "desk/solution.html",
        form=SolutionForm(initial=initial),
        summary=version and solutions.overview(viewer, version),
        metric=describe_metric(current.metric),
        progress=rescoring.progress(competition),
        shown=_in_form(viewer),
        siblings=linked_tracks(competition).exclude(pk=competition.pk),
    )


@action("desk_solution")
def save_solution(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_organizer()
    require_unchanged(request, _in_form(viewer))
    values = posted(request, SolutionForm)
    version = corrections.set_solution(viewer, values.pop("file"), **values)
    return "Saved. Check below how the solution was understood." if version else "Saved the metric."


def _in_form(viewer: Viewer) -> str:
    version = solutions.newest(viewer.competition)
    return str(version.pk) if version else viewer.competition.metric


@competition_page
def rescore_progress(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_staff()
    return show(request, viewer, "desk/rescoring.html", progress=rescoring.progress(viewer.competition), polled=True)


@action("desk_solution")
def solution_rows(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "parts/preview.html", preview=solutions.first_rows(viewer), label="Solution")


@action("desk_solution")
def download_solution(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    with solutions.solution_csv(viewer) as file:
        return send_path(file, f"{viewer.competition.slug}-solution.csv")


@competition_page
def data_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_organizer()
    return show(request, viewer, "desk/data.html", files=data_files.files_for(viewer).defer("preview"))


@action("desk_data")
def add_files(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_organizer()
    uploads = request.FILES.getlist("file")
    if not uploads:
        raise invalid("file", "Choose at least one file.")
    options = {name: name in request.POST for name in ("sample", "confirm")}
    names = [data_files.add_file(viewer, upload, **options).name for upload in uploads]
    return f"Published {', '.join(names)}."


@action("desk_data")
def remove_file(request: HttpRequest, viewer: Viewer) -> str:
    data_files.remove_file(viewer, text(request.POST, "name"))
    return "The file is removed."


@action("desk_data")
def confirm_file(request: HttpRequest, viewer: Viewer) -> str:
    data_files.confirm_file(viewer, text(request.POST, "name"))
    return "The file is published."


@competition_page
def trials_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_organizer()
    trials = visibility.submissions_for(viewer).filter(kind__in=[Kind.TEST, Kind.BENCHMARK])
    page = paginate(request, trials.order_by("-id"))
    shown = history.show(viewer, page)
    pending = any(trial.status == Status.PENDING for trial in shown)
    return show(request, viewer, "desk/trials.html", form=TrialForm(), page=page, submissions=shown, pending=pending)


@action("desk_trials")
def add_trial(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_organizer()
    values = posted(request, TrialForm)
    intake.submit_trial(viewer, values["file"], benchmark=values["benchmark"])
    return "The file is being scored."


urlpatterns = [
    path("solution/", page_or_action(solution_page, save_solution), name="desk_solution"),
    path("solution/progress/", rescore_progress, name="rescore_progress"),
    path("solution/rows/", solution_rows, name="solution_rows"),
    path("solution/download/", download_solution, name="download_solution"),
    path("data/", page_or_action(data_page, add_files), name="desk_data"),
    path("data/remove/", remove_file, name="remove_file"),
    path("data/confirm/", confirm_file, name="confirm_file"),
    path("trials/", page_or_action(trials_page, add_trial), name="desk_trials"),
]
