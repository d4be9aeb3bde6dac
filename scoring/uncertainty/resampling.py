"""Runs a metric again on every resample of the rows. It is slow, and serves metrics without a per-bucket form."""

import copy
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from scoring.errors import MetricFailure, ParticipantVisibleError
from scoring.metrics.base import Case
from scoring.solution import Predictions, Solution
from scoring.uncertainty.buckets import buckets_of, draws
from scoring.uncertainty.in_child import PLAN, SCORES, rows_drawn

MOST_CUSTOM_RESAMPLES = 400
_LOOP = """
from scoring.uncertainty.in_child import loop_over_resamples
loop_over_resamples(globals(), {!r})
"""


def rescore(solution: Solution, predictions: Predictions, split: int, resamples: int) -> np.ndarray:
    buckets = buckets_of(solution, split)
    counts = draws(buckets.count)[:resamples].astype(np.uint16)
    if solution.metric.source:
        return _in_child(solution, predictions, split, counts[:MOST_CUSTOM_RESAMPLES])
    assert solution.metric.form is not None
    case = solution.case(predictions, solution.splits[split])
    return np.array([solution.metric.form(_resample(case, rows_drawn(count, buckets.of_row))) for count in counts])


def _resample(case: Case, rows: np.ndarray) -> Case:
    truth, predicted = case.truth.take(rows, axis=-1), case.predicted.take(rows, axis=-1)
    return replace(case, truth=truth, predicted=predicted, weights=None if case.weights is None else case.weights[rows])


def _in_child(solution: Solution, predictions: Predictions, split: int, counts: np.ndarray) -> np.ndarray:
    """One process for all resamples: the metric's source gains two lines that put a loop around its `score`."""
    with tempfile.TemporaryDirectory(prefix="podium-resamples-") as folder:
        np.savez(Path(folder, PLAN), counts=counts, of_row=buckets_of(solution, split).of_row)
        looping = copy.copy(solution)
        looping.spec = replace(solution.spec, source=f"{solution.spec.source}\n{_LOOP.format(folder)}")
        try:
            looping.score_custom(predictions, solution.splits[split])
        except ParticipantVisibleError as error:
            raise MetricFailure(f"The metric refused resampled rows: {error}") from error
        return np.load(Path(folder, SCORES))
