"""The built-in metrics by name."""

from difflib import get_close_matches

from scoring.errors import InvalidMetric
from scoring.metrics import classification, insurance, lists, probabilities, regression
from scoring.metrics.base import Metric
from scoring.problems import quote, quote_all

METRICS: dict[str, Metric] = {
    metric.name: metric
    for family in (regression, insurance, classification, probabilities, lists)
    for metric in family.METRICS
}


def find_metric(metric: str | Metric) -> Metric:
    if isinstance(metric, Metric):
        return metric
    if metric in METRICS:
        return METRICS[metric]
    close = get_close_matches(str(metric).lower()[:60], METRICS)
    fix = f"Did you mean {quote_all(close)}?" if close else f"The metrics are {', '.join(METRICS)}."
    raise InvalidMetric(f"There is no metric {quote(metric)}. {fix}")
