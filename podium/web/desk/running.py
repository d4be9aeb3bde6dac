"""The organizer's desk: creating, launching, watching, editing, closing and cloning a competition."""

from datetime import timedelta

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from accounts.users import require_organizer_rights
from community import cloning
from competitions import editing, lifecycle, staff
from competitions.audit import audit_log
from competitions.models import Role, State
from competitions.viewer import Viewer
from leaderboard.exports import export
from podium.downloads import send_bytes
from podium.web import charts
from podium.web.competition_forms import CloneForm, NewCompetitionForm, SettingsForm, default_dates
from podium.web.desk.access import join_link
from podium.web.doors import action, bound_data, competition_page, errors_into, go_to, paginate, show
from submissions import dashboard, rescoring


def create(request: HttpRequest) -> HttpResponse:
    require_organizer_rights(request.user)
    form = NewCompetitionForm(bound_data(request), initial={**default_dates(), "metric": "rmse"})
    if form.is_valid():
        values = dict(form.cleaned_data)
        judges = values.pop("judges").replace(",", " ").split()
        with errors_into(form), transaction.atomic():
            viewer = editing.create_competition(request.user, **values)
            for name in judges:
                staff.add_staff(viewer, name, Role.Kind.JUDGE)
            return redirect("desk_solution", viewer.competition.slug)
    return render(request, "desk/create.html", {"form": form})


@competition_page
def desk(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    figures, competition = dashboard.dashboard(viewer), viewer.competition
    steps = lifecycle.checklist(competition) if competition.state == State.DRAFT else []
    return show(
        request,
        viewer,
        "desk/dashboard.html",
        figures=figures,
        chart=charts.activity(competition, figures),
        steps=steps,
        ready=not any(step.missing for step in steps),
        join_link=join_link(request, viewer),
        progress=rescoring.progress(competition),
    )


@competition_page
def queue_figures(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "desk/figures.html", figures=dashboard.figures(viewer))


@action("desk")
def launch(request: HttpRequest, viewer: Viewer) -> str:
    lifecycle.launch(viewer)
    return "Launched. Share the link below."


@action("desk")
def close(request: HttpRequest, viewer: Viewer) -> str:
    lifecycle.close(viewer)
    return "The competition is closed."


@action("desk")
def pause(request: HttpRequest, viewer: Viewer) -> str:
    editing.update_settings(viewer, paused=request.POST.get("paused") == "yes")
    return "Uploads are paused." if viewer.competition.paused else "Uploads are open again."


@competition_page
def edit_settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_organizer()
    competition = viewer.competition
    form = SettingsForm(bound_data(request), initial={name: getattr(competition, name) for name in editing.SETTINGS})
    for name in ("starts_at", *editing.GUARD):
        form.fields[name].disabled = competition.has_started
    if form.is_valid():
        with errors_into(form):
            editing.update_settings(viewer, **form.changes())
            messages.success(request, "Saved.")
            return redirect("desk_settings", competition.slug)
    return show(request, viewer, "desk/settings.html", form=form)


@competition_page
def clone(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_organizer()
    original = viewer.competition
    dates = default_dates()
    # One that was closed early may have lasted seconds, and its copy would be over before its launch.
    dates["ends_at"] = dates["starts_at"] + max(original.ends_at - original.starts_at, timedelta(hours=2))
    form = CloneForm(bound_data(request), initial={"title": original.title, "time_zone": original.time_zone, **dates})
    if form.is_valid():
        with errors_into(form):
            copy = cloning.clone(viewer, **form.cleaned_data).competition
            messages.success(request, "Here is the copy, as a draft.")
            return redirect("desk", copy.slug)
    return show(request, viewer, "desk/clone.html", form=form)


@action("desk_settings")
def delete(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    editing.delete_competition(viewer)
    messages.success(request, f"{viewer.competition} is deleted.")
    return go_to(request, reverse("home"))


@competition_page
def log(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "desk/log.html", page=paginate(request, audit_log(viewer)))


@action("desk")
def download_export(request: HttpRequest, viewer: Viewer, name: str) -> HttpResponse:
    viewer.require_staff()
    return send_bytes(export(viewer, name), f"{viewer.competition.slug}-{name}.csv")


urlpatterns = [
    path("", desk, name="desk"),
    path("figures/", queue_figures, name="desk_figures"),
    path("launch/", launch, name="launch"),
    path("close/", close, name="close"),
    path("pause/", pause, name="pause"),
    path("settings/", edit_settings, name="desk_settings"),
    path("clone/", clone, name="desk_clone"),
    path("delete/", delete, name="delete_competition"),
    path("log/", log, name="desk_log"),
    path("export/<slug:name>/", download_export, name="export"),
]
