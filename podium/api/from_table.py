"""Making a competition from one labelled table: upload it, review a plan if you like, and create the draft."""

from dataclasses import asdict
from typing import Any

from django.urls import path
from rest_framework import serializers

from accounts.users import require_organizer_rights
from podium.api.areas.competition_shapes import CompetitionDetails, NewCompetition, details
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Input, JsonObject, TableUpload
from podium.api.replies import reply_from
from scoring.preparation.findings import Finding
from scoring.preparation.plan import ROW_ORDER, SPLITS
from scoring.preparation.profile import ColumnFacts
from scoring.preparation.times import DATE_ORDERS
from submissions.from_table import CHOICES, create_from_table, open_table, plan_for, review, upload_table

TableColumn = reply_from(ColumnFacts, "TableColumn")
TableFinding = reply_from(Finding, "TableFinding")
OPEN: dict[str, Any] = {"required": False, "allow_null": True}


def _column(help_text: str) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, help_text=help_text, **OPEN)


def _names(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), max_length=5000, help_text=help_text, **OPEN)


class TablePlan(Input):
    """Podium suggests whatever is left out."""

    target = serializers.CharField(help_text="The column to predict.", **OPEN)
    id_column = _column("Empty: the table has none, and the rows are numbered.")
    metric = serializers.CharField(**OPEN)
    metric_params = JsonObject(**OPEN)
    labels = _names("The classes, from lowest to highest.")
    drop = _names("Columns to leave out. By default, those that give the target away and nameless ones.")
    replace_ids = serializers.BooleanField(help_text="By default, only if they say something of the target.", **OPEN)
    shuffle = serializers.BooleanField(help_text="True by default.", **OPEN)
    split = serializers.ChoiceField(list(SPLITS), help_text="Into training and test rows.", **OPEN)
    public_split = serializers.ChoiceField(list(SPLITS), allow_blank=True, help_text="Empty: like `split`.", **OPEN)
    group_column = _column("For a split by group.")
    time_column = _column("For a split by time.")
    date_order = serializers.ChoiceField(list(DATE_ORDERS), allow_blank=True, help_text="What comes first.", **OPEN)
    test_share = serializers.FloatField(help_text="Of all rows; 0.3 by default.", **OPEN)
    public_share = serializers.FloatField(help_text="Of the test rows; 0.3 by default.", **OPEN)
    confirmed = _names(f"Columns that may give the target away. `{ROW_ORDER}` stands for the order of the rows.")


class CompetitionFromTable(TablePlan, NewCompetition):
    class Meta(NewCompetition.Meta):
        fields = tuple(dict.fromkeys([*NewCompetition.Meta.fields, *CHOICES]))  # type: ignore[assignment]


class UploadedTable(serializers.Serializer):
    reference = serializers.CharField(help_text="Works for you alone, for a day, until a competition is made.")
    rows = serializers.IntegerField()
    columns = TableColumn(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class TableReview(serializers.Serializer):
    plan = TablePlan()
    train_rows = serializers.IntegerField()
    public_rows = serializers.IntegerField()
    private_rows = serializers.IntegerField()
    findings = TableFinding(many=True, help_text="Each `leak` needs its `column` in `confirmed`.")


def _choices(body: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in body.items() if name in CHOICES and value is not None}


class Tables(Endpoint):
    @operation("Upload a labelled table", body=TableUpload, reply=UploadedTable, status=201)
    def post(self) -> object:
        require_organizer_rights(self.caller.user)
        table = upload_table(self.caller.user, self.body["file"])
        source = table.source
        return {"reference": table.reference, "rows": len(source), "columns": source.facts, "notes": source.notes}


class Review(Endpoint):
    @operation("Review a plan for a table", body=TablePlan, reply=TableReview)
    def post(self, reference: str) -> object:
        """This makes nothing. An empty body gives Podium's suggestions."""
        table = open_table(self.caller.user, reference)
        preparation = review(table, plan_for(table, **_choices(self.body)))
        sizes = {f"{part}_rows": rows for part, rows in preparation.division.sizes().items()}
        return {"plan": asdict(preparation.plan), **sizes, "findings": preparation.findings}


class Create(Endpoint):
    @operation("Create a competition from a table", body=CompetitionFromTable, reply=CompetitionDetails, status=201)
    def post(self, reference: str) -> object:
        """It is a draft with its data files, sample submission and solution, ready to launch."""
        table = open_table(self.caller.user, reference)
        settings = {name: value for name, value in self.body.items() if name not in CHOICES}
        return details(self.request, create_from_table(table, plan_for(table, **_choices(self.body)), **settings))


urlpatterns = [
    path("tables/", Tables.as_view()),
    path("tables/<str:reference>/review/", Review.as_view()),
    path("tables/<str:reference>/competition/", Create.as_view()),
]
