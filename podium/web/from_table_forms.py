"""The choices on the page that makes a competition from a table."""

import json
from dataclasses import asdict
from typing import Any

from django import forms

from podium.web.competition_forms import MetricForm, ZonedForm
from scoring.preparation.plan import ROW_ORDER, SPLITS, Plan
from scoring.preparation.source import Source
from scoring.preparation.times import DATE_ORDERS

ONE_COLUMN = ("target", "id_column", "group_column", "time_column")
MANY_COLUMNS = ("drop", "confirmed")
SHARES = {"test_percent": "test_share", "public_percent": "public_share"}
# Suggested anew when the target or the id changes, unless the organizer has set them.
FOLLOWING = ("id_column", "metric", "split", "group_column", "time_column", "replace_ids")


class UploadForm(forms.Form):
    file = forms.FileField(label="Table")


class BasicsForm(ZonedForm):
    field_names = ("title", "time_zone", "starts_at", "ends_at", "access")


def _percent(label: str, help_text: str) -> forms.FloatField:
    widget = forms.NumberInput({"step": "any"})
    return forms.FloatField(label=label, help_text=help_text, min_value=0.1, max_value=99.9, widget=widget)


class PlanForm(MetricForm):
    """Columns travel as their places, since browsers alter the line breaks and spaces in a name."""

    target = forms.ChoiceField(label="Column to predict")
    id_column = forms.ChoiceField(required=False)
    replace_ids = forms.BooleanField(label="Replace the ids with new numbers", required=False)
    shuffle = forms.BooleanField(label="Shuffle the rows", required=False)
    labels = forms.CharField(
        label="Classes",
        required=False,
        help_text="Separated by commas, from lowest to highest. Empty: those in the table.",
    )
    split = forms.ChoiceField(label="Training and test rows", choices=SPLITS)
    public_split = forms.ChoiceField(
        label="Public and private rows", choices={"": "In the same way", **SPLITS}, required=False
    )
    test_percent = _percent("Test share (%)", "Of all rows.")
    public_percent = _percent("Public share (%)", "Of the test rows. The rest decide the final ranking.")
    group_column = forms.ChoiceField(required=False, help_text="Rows with the same value stay on one side.")
    time_column = forms.ChoiceField(required=False, help_text="Dates or numbers. The latest rows are held back.")
    date_order = forms.ChoiceField(
        label="Dates like 01/02/2024", choices={"": "Tell from the other rows", **DATE_ORDERS}, required=False
    )
    drop = forms.MultipleChoiceField(label="Columns to leave out", required=False)
    confirmed = forms.MultipleChoiceField(required=False)
    # What the page was last given as suggestions, and for which target and id.
    suggested = forms.JSONField(required=False, widget=forms.HiddenInput)

    def __init__(self, source: Source, data: Any) -> None:
        super().__init__(data)
        self.names = _names(source)
        columns = [(place, name[:80]) for place, name in self.names.items() if name != ROW_ORDER]
        blank = [("", "Choose a column")]
        choices = dict.fromkeys(("group_column", "time_column"), blank + columns) | {
            "target": columns,
            "id_column": [("", "None: number the rows"), *columns],
            "drop": columns,
            "confirmed": list(self.names.items()),
        }
        for name, offered in choices.items():
            self.fields[name].choices = offered  # type: ignore[attr-defined]
        self.fields["param_positive"].help_text = "The positive class. Empty: 1, true or yes, or else the rarer one."

    @classmethod
    def showing(cls, source: Source, plan: Plan, own: dict[str, Any]) -> "PlanForm":
        """The form for a plan, of which the organizer chose `own` and the rest was suggested."""
        places = {name: place for place, name in _names(source).items()}
        data: dict[str, Any] = asdict(plan) | {"drop": plan.drop or own.get("drop")}
        data |= {name: places.get(data[name], "") for name in ONE_COLUMN}
        data |= {name: [places[column] for column in data[name] or ()] for name in MANY_COLUMNS}
        data |= {percent: f"{data.pop(share) * 100:g}" for percent, share in SHARES.items()}
        del data["metric_params"]
        data |= {f"param_{name}": value for name, value in own.get("metric_params", {}).items()}
        data |= {"labels": ", ".join(plan.labels), "replace_ids": bool(plan.replace_ids)}
        suggested = {name: data[name] for name in FOLLOWING if name not in own}
        suggested["drop"] = [places[name] for name in plan.drop or () if name not in own.get("drop", ())]
        # A plan that did not fit was not searched for columns to leave out.
        suggested |= {"for_target": data["target"], "for_id": None if plan.drop is None else data["id_column"]}
        return cls(source, data | {"suggested": json.dumps(suggested)})

    def clean_suggested(self) -> dict[str, Any]:
        suggested = self.cleaned_data["suggested"]
        return suggested if isinstance(suggested, dict) and isinstance(suggested.get("drop"), list) else {"drop": []}

    def plan_choices(self) -> dict[str, Any]:
        values = {name: value for name, value in self.cleaned_data.items() if name != "suggested"}
        values |= {name: self.names.get(values[name], "") for name in ONE_COLUMN}
        values |= {name: [self.names[place] for place in values[name]] for name in MANY_COLUMNS}
        values |= {share: values.pop(percent) / 100 for percent, share in SHARES.items()}
        return values | {"labels": [label.strip() for label in values["labels"].split(",") if label.strip()]}

    def needs_suggestions(self) -> bool:
        values, suggested = self.cleaned_data, self.cleaned_data["suggested"]
        return (suggested.get("for_target"), suggested.get("for_id")) != (values["target"], values["id_column"])

    def own_choices(self) -> dict[str, Any]:
        """Without what was only suggested, and without what was confirmed for another target."""
        values, suggested = self.cleaned_data, self.cleaned_data["suggested"]
        stale = {"confirmed", *(name for name in FOLLOWING if values[name] == suggested.get(name))}
        if suggested.get("for_target") != values["target"]:
            stale |= {"labels", "metric_params"}
        own = {name: value for name, value in self.plan_choices().items() if name not in stale}
        return own | {"drop": [self.names[place] for place in values["drop"] if place not in suggested["drop"]]}


def _names(source: Source) -> dict[str, str]:
    return {str(place): name for place, name in enumerate([*source.columns, ROW_ORDER])}
