"""The desk's lists of teams and submissions, and the rulings on them."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path

from competitions.viewer import Viewer
from podium.web.doors import action, competition_page, paginate, posted, show, text
from submissions import departures, history, rulings, searching
from submissions.models import Kind, Status


class FilterForm(forms.Form):
    search = forms.CharField(required=False)
    status = forms.ChoiceField(required=False, choices=[("", "Any status"), *Status.choices])
    kind = forms.ChoiceField(required=False, choices=[("", "Any kind"), *Kind.choices])
    team = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)


class GrantForm(forms.Form):
    count = forms.IntegerField()


@competition_page
def teams_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    search = text(request.GET, "q")
    return show(
        request, viewer, "desk/teams.html", page=paginate(request, searching.all_teams(viewer, search)), search=search
    )


@action("desk_teams")
def grant(request: HttpRequest, viewer: Viewer, team_id: int) -> str:
    viewer.require_organizer()
    rulings.grant_submissions(viewer, team_id, posted(request, GrantForm)["count"])
    return "Granted."


@action("desk_teams")
def disqualify(request: HttpRequest, viewer: Viewer, team_id: int) -> str:
    rulings.disqualify(viewer, team_id, text(request.POST, "reason"))
    return "The team is disqualified."


@action("desk_teams")
def reinstate(request: HttpRequest, viewer: Viewer, team_id: int) -> str:
    rulings.reinstate(viewer, team_id, text(request.POST, "reason"))
    return "The team is reinstated."


@action("desk_teams")
def expel(request: HttpRequest, viewer: Viewer) -> str:
    username = text(request.POST, "username")
    departures.expel(viewer, username, text(request.POST, "reason"))
    return f"{username} is out of the competition."


@competition_page
def submissions_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_staff()
    form = FilterForm(request.GET)
    page = paginate(request, searching.filter_submissions(viewer, **(form.cleaned_data if form.is_valid() else {})))
    return show(request, viewer, "desk/submissions.html", form=form, page=page, submissions=history.show(viewer, page))


@action("desk_submissions")
def retry(request: HttpRequest, viewer: Viewer, submission_id: int) -> str:
    rulings.retry(viewer, submission_id)
    return f"Submission {submission_id} is being scored again."


@action("desk_submissions")
def waive(request: HttpRequest, viewer: Viewer, submission_id: int) -> str:
    rulings.waive(viewer, submission_id)
    return f"Submission {submission_id} no longer holds up the reveal."


@action("desk_submissions")
def invalidate(request: HttpRequest, viewer: Viewer, submission_id: int) -> str:
    rulings.invalidate(viewer, submission_id, text(request.POST, "reason"))
    return f"Submission {submission_id} is off the boards."


@action("desk_submissions")
def restore(request: HttpRequest, viewer: Viewer, submission_id: int) -> str:
    rulings.restore(viewer, submission_id)
    return f"Submission {submission_id} counts again."


urlpatterns = [
    path("teams/", teams_page, name="desk_teams"),
    path("teams/expel/", expel, name="expel"),
    path("teams/<int:team_id>/grant/", grant, name="grant"),
    path("teams/<int:team_id>/disqualify/", disqualify, name="disqualify"),
    path("teams/<int:team_id>/reinstate/", reinstate, name="reinstate"),
    path("submissions/", submissions_page, name="desk_submissions"),
    path("submissions/<int:submission_id>/retry/", retry, name="retry"),
    path("submissions/<int:submission_id>/waive/", waive, name="waive"),
    path("submissions/<int:submission_id>/invalidate/", invalidate, name="invalidate"),
    path("submissions/<int:submission_id>/restore/", restore, name="restore"),
]
