"""A competition as the API reads and writes it."""

from typing import Any

from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from rest_framework import serializers

from competitions import editing, solutions
from competitions.models import Competition, Membership, Role, State, Team
from competitions.models.competition import time_zone_choices
from competitions.viewer import Viewer
from podium.addresses import absolute_url
from podium.api.callers import Caller
from podium.api.inputs import Input, JsonObject, Moment
from submissions import rescoring

FACTS = ("slug", "state", "metric", "metric_params", "higher_is_better", "launched_at", "revealed_at", "demo")


class CompetitionFields(serializers.ModelSerializer):
    serializer_field_mapping = {**serializers.ModelSerializer.serializer_field_mapping, models.DateTimeField: Moment}

    time_zone = serializers.CharField(default="UTC", help_text="Times without an offset are read in this zone.")

    def validate_time_zone(self, name: str) -> str:
        if name not in dict(time_zone_choices()):
            raise serializers.ValidationError("Name a time zone such as Europe/Berlin.")
        return name


class CompetitionSettings(Input, CompetitionFields):
    class Meta:
        model = Competition
        fields: tuple[str, ...] = editing.SETTINGS
        extra_kwargs = {"overview": {"trim_whitespace": False}, "rules": {"trim_whitespace": False}}


class NewCompetition(CompetitionSettings):
    slug = serializers.CharField(required=False, help_text="Made from the title unless given.")
    metric_params = JsonObject(required=False, allow_null=True)

    class Meta(CompetitionSettings.Meta):
        fields = ("slug", "metric", "metric_params", *editing.SETTINGS)


class CompetitionSummary(serializers.Serializer):
    slug = serializers.CharField()
    title = serializers.CharField()
    tagline = serializers.CharField()
    state = serializers.ChoiceField(State.choices)
    access = serializers.CharField()
    metric = serializers.CharField()
    starts_at = Moment()
    ends_at = Moment()
    team_count = serializers.IntegerField()
    role = serializers.ChoiceField(Role.Kind.choices, allow_null=True)
    joined = serializers.BooleanField()


class TestSet(serializers.Serializer):
    submission_columns = serializers.ListField(child=serializers.CharField())
    rows = serializers.IntegerField()
    public_percent = serializers.IntegerField()
    weight_column = serializers.CharField(allow_null=True)
    labels = serializers.ListField(
        child=serializers.CharField(), allow_null=True, help_text="If the organizer set any."
    )


class Progress(serializers.Serializer):
    done = serializers.IntegerField()
    total = serializers.IntegerField()


class CompetitionDetails(CompetitionFields):
    state = serializers.ChoiceField(State.choices)
    url = serializers.CharField()
    event = serializers.CharField(allow_null=True, help_text="The slug of the event of which this is a track.")
    team_count = serializers.IntegerField()
    role = serializers.ChoiceField(Role.Kind.choices, allow_null=True)
    joined = serializers.BooleanField()
    test_set = TestSet(allow_null=True)
    rescoring = Progress(allow_null=True)
    join_code = serializers.CharField(required=False, help_text="For organizers alone.")
    join_link = serializers.CharField(required=False, help_text="For organizers alone.")

    class Meta:
        model = Competition
        read_only_fields = (*FACTS, *editing.SETTINGS)
        fields = (
            *read_only_fields,
            *("url", "event", "team_count", "role", "joined", "test_set", "rescoring", "join_code", "join_link"),
        )


def details(request: HttpRequest, viewer: Viewer) -> dict[str, Any]:
    competition = viewer.competition
    progress = rescoring.progress(competition)
    return {
        **{name: getattr(competition, name) for name in (*FACTS, *editing.SETTINGS)},
        "url": absolute_url(request, f"/competitions/{competition.slug}/"),
        "event": competition.event.slug if competition.event else None,
        "team_count": competition.teams.count(),
        "role": viewer.role,
        "joined": viewer.team_id is not None,
        "test_set": solutions.public_facts(competition),
        "rescoring": progress and {"done": progress[0], "total": progress[1]},
        **(join_facts(request, competition.join_code) if viewer.is_organizer else {}),
    }


def join_facts(request: HttpRequest, code: str) -> dict[str, str]:
    return {"join_code": code, "join_link": absolute_url(request, f"/join/{code}/")}


def matching(search: str) -> Q:
    return Q(title__icontains=search) | Q(slug__icontains=search)


def summarised(caller: Caller, competitions: QuerySet[Competition]) -> QuerySet[Any]:
    """Add what `CompetitionSummary` reads, within the one query."""
    own = {"competition": OuterRef("pk"), "user": caller.person.pk or 0}
    teams = Team.objects.filter(competition=OuterRef("pk")).values("competition").annotate(count=Count("id"))
    role = Subquery(Role.objects.filter(**own).values("kind"))
    return competitions.defer("overview", "rules").annotate(
        team_count=Coalesce(Subquery(teams.values("count")), 0),
        role=Value(None, models.CharField()) if caller.submits_only else role,
        joined=Exists(Membership.objects.filter(**own)),
    )
