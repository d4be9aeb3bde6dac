"""The forms that describe a competition."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.conf import settings
from django.utils import timezone

from competitions import editing, timeline
from competitions.metrics import all_metrics, metric_choices
from competitions.models import Access, Competition
from competitions.models.competition import time_zone_choices

HELP = {
    "tagline": "One line for the list of competitions.",
    "overview": "Markdown, with formulas between dollar signs.",
    "rules": "Markdown. Podium adds the limits and deadlines by itself.",
    "time_zone": "The times on this form are in this zone, and daily limits reset at its midnight.",
    "entry_deadline": "Empty: people can join until the close.",
    "merger_deadline": "Empty: teams can merge until the close.",
    "reveal_at": "Empty: a judge reveals the results by hand.",
    "hourly_limit": "Empty: no limit.",
    "total_limit": "Empty: no limit.",
    "late_daily_limit": "After the close. They are scored but never ranked; 0 turns them off.",
    "final_picks": "How many of a team's submissions count for the private board.",
    "decimals": "Competitors see scores rounded to this. Ranks use every digit.",
    "guarded": "A team sees a new public score only when it clearly beats its best. Set it before the opening.",
    "guard_step": "By how much. Empty: one standard error of the score.",
    "slug": "Empty: made from the title.",
}


def model_fields(*names: str) -> dict[str, forms.Field]:
    widgets: dict[str, Any] = {
        name: forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M") for name in timeline.DATES
    }
    widgets |= {name: forms.Textarea({"rows": 7}) for name in ("overview", "rules")}
    fields = forms.fields_for_model(Competition, names, widgets=widgets, help_texts=HELP)
    if "access" in fields and not settings.MAIL_ENABLED:
        fields["access"].choices = [choice for choice in Access.choices if choice[0] != Access.DOMAIN]
    if "slug" in fields:
        fields["slug"].required = False
    return fields


class ZonedForm(forms.Form):
    """Fields of a competition, whose times are typed and shown in the zone chosen on the same form."""

    field_names: tuple[str, ...] = ()

    def __init__(self, data: Any = None, files: Any = None, *, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, files, initial=initial)
        self.fields |= model_fields(*self.field_names)
        self.initial_zone = ZoneInfo(self.initial.get("time_zone", "UTC"))
        for name in self.fields.keys() & timeline.DATES:
            if isinstance(moment := self.initial.get(name), datetime):
                self.initial[name] = f"{moment.astimezone(self.initial_zone):%Y-%m-%dT%H:%M}"

    def full_clean(self) -> None:
        chosen = self.data.get("time_zone")
        with timezone.override(chosen if chosen in dict(time_zone_choices()) else self.initial_zone):
            super().full_clean()


class MetricForm(forms.Form):
    """A metric, and a field for each parameter, which the page shows only for the metrics that have it."""

    metric = forms.ChoiceField(
        choices=lambda: [(family, list(named.items())) for family, named in metric_choices().items()]
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sharing = defaultdict(list)
        self.metrics = {metric.name: metric for metric in all_metrics()}
        for metric in self.metrics.values():
            for parameter in metric.parameters:
                sharing[parameter.name].append((metric.name, parameter))
        for name, uses in sharing.items():
            field = forms.CharField(label=name.replace("_", " ").capitalize(), required=False, max_length=2000)
            field.help_text = f"{uses[0][1].description} Empty: the metric's default."
            field.widget.attrs["data-for-metrics"] = " ".join(metric for metric, _ in uses)
            self.fields[f"param_{name}"] = field
        for name, value in self.initial.get("metric_params", {}).items():
            self.initial[f"param_{name}"] = value

    def parameter_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("param_")]

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        typed = {field.name.removeprefix("param_"): values.pop(field.name, "") for field in self.parameter_fields()}
        metric = self.metrics.get(values.get("metric", ""))
        names = [parameter.name for parameter in metric.parameters] if metric else []
        return values | {"metric_params": {name: typed[name] for name in names if typed[name]}}


def default_dates() -> dict[str, datetime]:
    now = timezone.now()
    return {"starts_at": now, "ends_at": now.replace(minute=0) + timedelta(days=7)}


class NewCompetitionForm(MetricForm, ZonedForm):
    field_names = (
        *editing.TEXTS,
        "slug",
        "time_zone",
        "starts_at",
        "ends_at",
        "access",
        "daily_limit",
        "max_team_size",
    )
    judges = forms.CharField(required=False, help_text="User names, separated by commas. You can add more later.")


class SettingsForm(ZonedForm):
    field_names = tuple(name for name in editing.SETTINGS if name not in ("paused", "access"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The page sends back what it showed, so a form left open cannot undo what has changed since.
        for field in self.fields.values():
            field.show_hidden_initial = True
        self.fields["time_zone"].help_text += " Choosing another moves no time that you leave as it is."

    def full_clean(self) -> None:
        super().full_clean()
        # An untouched time is not read again: it would lose its seconds, and may lie in an hour that clocks repeat.
        for name in filter(self._is_untouched_time, timeline.DATES):
            self.errors.pop(name, None)

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data if not self._is_untouched_time(name)}

    def _is_untouched_time(self, name: str) -> bool:
        as_shown = self.data.get(name) == self.data.get(self.add_initial_prefix(name))
        return name in timeline.DATES and (self.fields[name].disabled or as_shown)

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in (*editing.TEXTS, *timeline.DATES, "time_zone")]


class CloneForm(ZonedForm):
    field_names = ("title", "slug", "starts_at", "ends_at")
    with_data = forms.BooleanField(
        label="Copy the data files and the solution",
        required=False,
        initial=True,
        help_text="Late submissions here then stop until the copy is revealed: they would leak its labels.",
    )


class SolutionForm(MetricForm):
    file = forms.FileField(label="Solution file", required=False)
    public_percent = forms.FloatField(
        label="Public share (%)",
        min_value=0.1,
        max_value=99.9,
        initial=30,
        help_text="Used when there is no Usage column.",
    )
    id_column = forms.CharField(required=False, help_text="Empty: the column called id, or else the first.")
    weight_column = forms.CharField(required=False, help_text="Exposure or another weight for each row.")
    group_column = forms.CharField(required=False, help_text="Rows of one group stay in one split.")
    time_column = forms.CharField(required=False, help_text="The earliest rows become the public ones.")
    labels = forms.CharField(
        label="Allowed labels", required=False, help_text="Separated by commas. A file with any other label is refused."
    )

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        values["public_share"] = values.pop("public_percent", 30) / 100
        values["labels"] = [label.strip() for label in values.get("labels", "").split(",") if label.strip()]
        return values
