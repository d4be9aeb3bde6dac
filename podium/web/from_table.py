"""Making a competition from one labelled table: an upload, then one page of choices."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.text import capfirst
from django.views.decorators.cache import never_cache

from accounts.refusals import Refusal
from accounts.users import require_organizer_rights
from competitions.models import Access
from podium.api.inputs import largest_table
from podium.web.competition_forms import default_dates
from podium.web.doors import action, bound_data, errors_into, go_to, page_or_action, posted
from podium.web.from_table_forms import FOLLOWING, BasicsForm, PlanForm, UploadForm
from scoring import METRICS
from scoring.preparation.preparing import Preparation
from submissions.from_table import Table, create_from_table, open_table, plan_for, review, upload_table

PLAIN_FILE_NAMES = {"", "train", "data", "dataset", "table", "export", "file"}


def upload_page(request: HttpRequest) -> HttpResponse:
    require_organizer_rights(request.user)
    return render(request, "from_table/upload.html", {"megabytes": largest_table() // 10**6})


@action("from_table")
def upload(request: HttpRequest) -> HttpResponse:
    require_organizer_rights(request.user)
    table = upload_table(request.user, posted(request, UploadForm)["file"])
    return go_to(request, reverse("from_table_choices", args=[table.reference]))


@never_cache
def choices(request: HttpRequest, reference: str) -> HttpResponse:
    table = open_table(request.user, reference)
    form, preparation, suggested_anew = _reviewed(request, table)
    creating = "create" in request.POST
    initial = {**default_dates(), "title": _title(table, form), "time_zone": "UTC", "access": Access.CODE}
    basics = BasicsForm(bound_data(request), initial=initial)
    if creating and preparation and not suggested_anew and basics.is_valid():
        try:
            viewer = create_from_table(table, preparation.plan, **basics.cleaned_data)
        except Refusal as refusal:
            with errors_into(basics if refusal.field in basics.fields else form):
                raise
        else:
            messages.success(request, "The training file, the test file, the sample and the solution are in place.")
            return redirect("desk", viewer.competition.slug)
    context = {
        "table": table,
        "form": form,
        "basics": basics,
        "class_metrics": [metric.name for metric in METRICS.values() if metric.target.takes_labels],
        "look_again": creating and suggested_anew and preparation is not None,
        **_outcome(table, form, preparation),
    }
    if "HX-Request" in request.headers:
        names = [*FOLLOWING, "drop", "labels", *(field.name for field in form.parameter_fields())]
        values = {name: form[name].value() for name in names} if suggested_anew else {}
        return render(request, "from_table/review.html", context | {"new_values": values})
    return render(request, "from_table/choices.html", context)


def _reviewed(request: HttpRequest, table: Table) -> tuple[PlanForm, Preparation | None, bool]:
    """The form to show, what its choices would make if they fit, and whether suggestions were filled in."""
    if request.method != "POST":
        return *_suggested(table, {}), True
    form = PlanForm(table.source, request.POST)
    if form.is_valid() and form.needs_suggestions():
        return *_suggested(table, form.own_choices()), True
    if form.is_valid():
        with errors_into(form):
            return form, review(table, plan_for(table, **form.plan_choices())), False
    return form, None, False


def _suggested(table: Table, own: dict[str, Any]) -> tuple[PlanForm, Preparation | None]:
    plan = plan_for(table, **{name: value for name, value in own.items() if name != "drop"})
    try:
        preparation = review(table, plan)
    except Refusal:
        form = PlanForm.showing(table.source, plan, own)
        with errors_into(form):
            raise
        return form, None
    plan = preparation.plan
    wanted = {*(plan.drop or ()), *own.get("drop", ())} - {plan.target, plan.id_column}
    plan = replace(plan, drop=tuple(name for name in table.source.columns if name in wanted))
    return PlanForm.showing(table.source, plan, own), replace(preparation, plan=plan)


def _title(table: Table, form: PlanForm) -> str:
    words = table.file_name.split(".")[0].replace("_", " ").replace("-", " ").strip()
    if words.lower() in PLAIN_FILE_NAMES:
        return f"Predicting {form.names.get(form['target'].value(), '')}"[:100]
    return capfirst(words)


def _outcome(table: Table, form: PlanForm, preparation: Preparation | None) -> dict[str, Any]:
    places = {name: place for place, name in form.names.items()}
    return {
        "columns": [(places[facts.name], facts) for facts in table.source.facts],
        "preparation": preparation,
        "sizes": preparation and preparation.division.sizes(),
        "findings": [(places.get(finding.column), finding) for finding in preparation.findings] if preparation else [],
    }


urlpatterns = [
    path("competitions/from-table/", page_or_action(upload_page, upload), name="from_table"),
    path("competitions/from-table/<str:reference>/", choices, name="from_table_choices"),
]
