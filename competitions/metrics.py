"""The metrics that organizers choose from: the built-in ones, and those that a site admin has added."""

from typing import Any

import scoring
from accounts.refusals import Refusal, invalid
from accounts.users import Person, require_admin
from accounts.validation import check_text, save_unique
from competitions.models import Competition, CustomMetric, SolutionVersion


def metric_named(name: str) -> scoring.Metric:
    if name in scoring.METRICS:
        return scoring.METRICS[name]
    check_text("metric", name)
    custom = CustomMetric.objects.filter(name=name).first()
    if custom is None:
        raise invalid("metric", f"There is no metric called “{name}”.")
    return _as_metric(custom)


def all_metrics() -> list[scoring.Metric]:
    return [*scoring.METRICS.values(), *map(_as_metric, CustomMetric.objects.all())]


def _as_metric(custom: CustomMetric) -> scoring.Metric:
    return scoring.custom_metric(custom.name, custom.source, custom.higher_is_better)


def metric_fields(name: str, params: dict[str, Any] | None) -> dict[str, Any]:
    """The checked values by which a competition or a solution version names its metric."""
    metric = metric_named(name)
    if not isinstance(params or {}, dict):
        raise invalid("metric_params", "The metric's parameters are names with values.")
    check_text("metric_params", params)
    try:
        checked = metric.check_params(params or {})
    except scoring.InvalidMetric as error:
        raise invalid("metric_params", str(error)) from error
    return {"metric": name, "metric_params": checked, "higher_is_better": metric.higher_is_better}


def metric_choices() -> dict[str, dict[str, str]]:
    """Titles by name, by family."""
    families: dict[str, dict[str, str]] = {}
    for metric in scoring.METRICS.values():
        families.setdefault(metric.family, {})[metric.name] = metric.title
    if custom := dict(CustomMetric.objects.order_by("title").values_list("name", "title")):
        families["Custom"] = custom
    return families


def describe_metric(name: str) -> scoring.Metric | CustomMetric:
    """Something with the metric's `title` and `description`."""
    if name in scoring.METRICS:
        return scoring.METRICS[name]
    custom = CustomMetric.objects.get(name=name)
    custom.description = custom.description or _as_metric(custom).description
    return custom


def save_custom_metric(admin: Person, metric: CustomMetric) -> None:
    """Competitions keep the source that they were compiled with until an organizer rescores."""
    require_admin(admin)
    if metric.name in scoring.METRICS:
        raise invalid("name", "A built-in metric has this name.")
    saved = CustomMetric.objects.filter(pk=metric.pk).first()
    if saved and saved.name != metric.name and _in_use(saved):
        raise Refusal("metric_in_use", "A competition uses this metric, so its name stays.", field="name")
    try:
        scoring.check_custom_source(metric.source)
    except scoring.InvalidMetric as error:
        raise invalid("source", str(error)) from error
    save_unique(metric, "name", "Another metric has this name.")


def delete_custom_metric(admin: Person, metric: CustomMetric) -> None:
    require_admin(admin)
    if _in_use(metric):
        raise Refusal("metric_in_use", "A competition uses this metric.")
    metric.delete()


def _in_use(metric: CustomMetric) -> bool:
    return any(model.objects.filter(metric=metric.name).exists() for model in (Competition, SolutionVersion))
