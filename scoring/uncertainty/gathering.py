"""Reduces a submission to statistics for each bucket, by the metric's own form."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scoring.metrics.base import Case, ClassCounts, Metric, RowSums
from scoring.solution import Predictions, Solution
from scoring.uncertainty.buckets import RESAMPLES, Buckets, buckets_of
from scoring.uncertainty.influence import INFLUENCES
from scoring.uncertainty.resampling import rescore
from scoring.uncertainty.statistics import Kind, Statistics

# More sums than this, as many classes or columns give, are condensed to one number a bucket.
MOST_SUMS = 8192
_SUMS_AT_ONCE = 1 << 18


def resamples_rows(metric: Metric) -> bool:
    """Whether the metric has no per-bucket form, and must be run again on every resample."""
    return metric.form is None or not (isinstance(metric.form, RowSums | ClassCounts) or metric.name in INFLUENCES)


def gather(solution: Solution, predictions: Predictions, split: int, resamples: int = RESAMPLES) -> Statistics:
    """Reads no row of the other split. `resamples` matters only where rows are resampled."""
    metric, buckets = solution.metric, buckets_of(solution, split)
    with np.errstate(all="ignore"):
        if resamples_rows(metric):
            return Statistics(Kind.SCORES, rescore(solution, predictions, split, resamples)[None])
        case = solution.case(predictions, solution.splits[split])
        if isinstance(metric.form, RowSums):
            return _row_sums(metric.form, case, buckets)
        if isinstance(metric.form, ClassCounts):
            return _class_counts(metric.form, case, buckets)
        return Statistics(Kind.INFLUENCE, INFLUENCES[metric.name](case, buckets)[None])


def _row_sums(form: RowSums, case: Case, buckets: Buckets) -> Statistics:
    weights = case.weights
    terms = (buckets.sum(term if weights is None else term * weights) for term in form.terms(case))
    sums = np.array([buckets.sizes if weights is None else buckets.sum(weights), *terms])
    if sums.size <= MOST_SUMS:
        return Statistics(Kind.SUMS, sums)
    return _jackknife(form.finish(sums.sum(axis=1) - sums.T, case.params))


def _class_counts(form: ClassCounts, case: Case, buckets: Buckets) -> Statistics:
    case, classes = _without_absent_classes(case)
    sums_of = _bucket_counter(form, case, classes, buckets)
    if 3 * classes * buckets.count <= MOST_SUMS:
        return Statistics(Kind.SUMS, sums_of(0, buckets.count).reshape(buckets.count, -1).T)
    step = max(1, _SUMS_AT_ONCE // classes)
    if step >= buckets.count:
        sums = sums_of(0, buckets.count)
        return _jackknife(form.finish(sums.sum(axis=0) - sums, case.params))
    whole = form.sums(case)
    parts = (sums_of(start, min(start + step, buckets.count)) for start in range(0, buckets.count, step))
    return _jackknife(np.concatenate([form.finish(whole - part, case.params) for part in parts]))


def _without_absent_classes(case: Case) -> tuple[Case, int]:
    occurs = np.zeros(max(case.truth.max(), case.predicted.max()) + 1, bool)
    occurs[case.truth] = occurs[case.predicted] = True
    if occurs.all():
        return case, len(occurs)
    codes = np.cumsum(occurs) - 1
    return replace(case, truth=codes.take(case.truth), predicted=codes.take(case.predicted)), int(occurs.sum())


def _bucket_counter(form: ClassCounts, case: Case, classes: int, buckets: Buckets) -> Callable[[int, int], np.ndarray]:
    def sums_of(start: int, stop: int) -> np.ndarray:
        """(buckets, 3, classes), counted in one pass as if each bucket had classes of its own."""
        count = stop - start
        rows = slice(None) if count == buckets.count else (buckets.of_row >= start) & (buckets.of_row < stop)
        offsets = (buckets.of_row[rows] - start) * classes
        weights = None if case.weights is None else case.weights[rows]
        sums = form.sums(Case(case.truth[rows] + offsets, case.predicted[rows] + offsets, weights))
        return np.pad(sums, [(0, 0), (0, count * classes - sums.shape[1])]).reshape(3, count, classes).swapaxes(0, 1)

    return sums_of


def _jackknife(without_each: np.ndarray) -> Statistics:
    """Influences from the scores that remain when each bucket in turn is left out."""
    moves = (without_each.mean() - without_each) * (1 - 1 / len(without_each))
    return Statistics(Kind.INFLUENCE, moves[None])
