"""Files in, scores out. This package imports nothing else of Podium, and neither pandas nor scikit-learn."""

from scoring.errors import (
    InvalidFile,
    InvalidMetric,
    InvalidSolution,
    InvalidSubmission,
    MetricFailure,
    ParticipantVisibleError,
)
from scoring.files.reader import preview_table, read_table
from scoring.files.sheet import MAX_UPLOAD_BYTES
from scoring.metrics.base import Metric, Parameter
from scoring.metrics.custom import check_custom_source, custom_metric
from scoring.metrics.registry import METRICS
from scoring.solution import Predictions, Scores, Solution

__all__ = [
    "MAX_UPLOAD_BYTES",
    "METRICS",
    "InvalidFile",
    "InvalidMetric",
    "InvalidSolution",
    "InvalidSubmission",
    "Metric",
    "MetricFailure",
    "Parameter",
    "ParticipantVisibleError",
    "Predictions",
    "Scores",
    "Solution",
    "check_custom_source",
    "custom_metric",
    "preview_table",
    "read_table",
]
