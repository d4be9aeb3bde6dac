"""The staff's side of write-ups: the rubric, marks, totals and awards."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse

from accounts.refusals import invalid
from community import awards, marking, moderation, rubric
from community.models import Criterion
from competitions.viewer import Viewer
from podium.web.doors import action, competition_page, go_to, paginate, posted, show, text


class CriterionForm(forms.Form):
    title = forms.CharField(label="Criterion", max_length=80)
    max_points = forms.IntegerField(label="Maximum points", min_value=1, max_value=1000, initial=10)
    description = forms.CharField(label="What to look for", required=False, max_length=500)


class AwardForm(forms.Form):
    title = forms.CharField(label="Award", max_length=80, widget=forms.TextInput({"placeholder": "Clearest write-up"}))
    team = forms.CharField(max_length=60, widget=forms.TextInput({"list": "team-names", "autocomplete": "off"}))
    citation = forms.CharField(label="Why", required=False, max_length=500)


class MarksForm(forms.Form):
    """Each criterion's field is named by its id."""

    note = forms.CharField(label="Note to yourself", required=False, widget=forms.Textarea({"rows": 2}))
    version = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, criteria: Iterable[Criterion], **options: Any) -> None:
        super().__init__(*args, **options)
        marks = {
            str(it.pk): forms.FloatField(
                label=f"{it.title} (0 to {it.max_points})",
                help_text=it.description,
                min_value=0,
                max_value=it.max_points,
            )
            for it in criteria
        }
        self.fields = {**marks, **self.fields}


@competition_page
def overview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    tallies, criteria = marking.tallies(viewer), list(rubric.criteria_for(viewer))
    eligible = viewer.competition.teams.filter(disqualified_at=None).order_by("name_key")
    return show(
        request,
        viewer,
        "community/judging.html",
        page=paginate(request, tallies),
        waiting=[tally for tally in tallies if tally.awaits_viewer],
        undisclosed=viewer.is_organizer and marking.undisclosed(viewer).count(),
        criteria=[(it, CriterionForm(initial=vars(it), auto_id=f"criterion-{it.pk}-%s")) for it in criteria],
        most=sum(criterion.max_points for criterion in criteria),
        criterion_form=CriterionForm(auto_id="criterion-%s"),
        awards=awards.awards_for(viewer),
        award_form=AwardForm(auto_id="award-%s"),
        team_names=eligible.values_list("name", flat=True),
    )


@action("judge_writeups")
def mark(request: HttpRequest, viewer: Viewer, team_id: int) -> HttpResponse | str:
    """Leads on to the next write-up that awaits this judge."""
    viewer.require_staff()
    values = posted(request, MarksForm, criteria=rubric.criteria_for(viewer))
    note, version = values.pop("note"), values.pop("version")
    marking.give_marks(viewer, team_id, {int(name): points for name, points in values.items()}, note, version)
    following = next((tally for tally in marking.tallies(viewer) if tally.awaits_viewer), None)
    if following is None:
        return "Your marks are saved. No write-up is waiting for you."
    messages.success(request, "Your marks are saved. This write-up is next.")
    return _to_writeup(request, viewer, following.team_id)


@action("judge_writeups")
def disclose(request: HttpRequest, viewer: Viewer) -> str:
    marking.disclose_totals(viewer)
    return "The totals are shown below."


@action("judge_writeups")
def add_criterion(request: HttpRequest, viewer: Viewer) -> str:
    return f"“{rubric.add_criterion(viewer, **posted(request, CriterionForm)).title}” is in the rubric."


@action("judge_writeups")
def change_criterion(request: HttpRequest, viewer: Viewer, criterion_id: int) -> str:
    rubric.change_criterion(viewer, criterion_id, **posted(request, CriterionForm))
    return "Saved."


@action("judge_writeups")
def remove_criterion(request: HttpRequest, viewer: Viewer, criterion_id: int) -> str:
    rubric.remove_criterion(viewer, criterion_id)
    return "The criterion is removed."


@action("judge_writeups")
def give_award(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_staff()
    values = posted(request, AwardForm)
    name = values.pop("team")
    team = viewer.competition.teams.filter(name__iexact=name).first()
    if team is None:
        raise invalid("team", f"No team here is called “{name}”.")
    return f"“{awards.give_award(viewer, team.pk, **values).title}” goes to “{team}”."


@action("judge_writeups")
def take_back_award(request: HttpRequest, viewer: Viewer, award_id: int) -> str:
    awards.take_back_award(viewer, award_id)
    return "The award is taken back."


@action("judge_writeups")
def hide(request: HttpRequest, viewer: Viewer, team_id: int) -> HttpResponse:
    moderation.hide_writeup(viewer, team_id, text(request.POST, "reason"))
    return _to_writeup(request, viewer, team_id)


@action("judge_writeups")
def restore(request: HttpRequest, viewer: Viewer, team_id: int) -> HttpResponse:
    moderation.restore_writeup(viewer, team_id)
    return _to_writeup(request, viewer, team_id)


def _to_writeup(request: HttpRequest, viewer: Viewer, team_id: int) -> HttpResponse:
    return go_to(request, reverse("writeup", args=[viewer.competition.slug, team_id]))


urlpatterns = [
    path("", overview, name="judge_writeups"),
    path("<int:team_id>/marks/", mark, name="mark_writeup"),
    path("<int:team_id>/hide/", hide, name="hide_writeup"),
    path("<int:team_id>/restore/", restore, name="restore_writeup"),
    path("totals/", disclose, name="disclose_totals"),
    path("rubric/", add_criterion, name="add_criterion"),
    path("rubric/<int:criterion_id>/", change_criterion, name="change_criterion"),
    path("rubric/<int:criterion_id>/remove/", remove_criterion, name="remove_criterion"),
    path("awards/", give_award, name="give_award"),
    path("awards/<int:award_id>/take-back/", take_back_award, name="take_back_award"),
]
