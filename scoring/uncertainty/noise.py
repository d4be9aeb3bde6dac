"""How far a public score, or a gap between two, moves by the luck of the rows. No private row is read."""

import sys
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from scoring.solution import Predictions, Solution
from scoring.split import PUBLIC
from scoring.uncertainty.bootstrap import Pick, resampled_scores
from scoring.uncertainty.gathering import gather
from scoring.uncertainty.statistics import Kind, Statistics

# Enough for a spread to within about 7%.
QUICK_RESAMPLES = 100
_STANDARD_ERRORS_IN_95 = 1.96


def standard_error(solution: Solution, predictions: Predictions) -> float:
    """Of the public score. It is finite. Raises MetricFailure if a custom metric cannot score resampled rows."""
    statistics = gather(solution, predictions, PUBLIC, QUICK_RESAMPLES)
    return _spread(_moves(solution, [statistics])[0])


def noise_between(solution: Solution, leaders: Sequence[Statistics]) -> float:
    """The gap that luck alone stays below 19 times in 20, for the typical pair of these submissions.

    Without two that differ, it is the gap between two such submissions whose errors are unrelated.
    """
    moves = _moves(solution, leaders)
    with np.errstate(all="ignore"):
        gaps = [gap for one, other in combinations(moves, 2) if (gap := _spread(one - other))]
        typical = float(np.median(gaps)) if gaps else 2**0.5 * _spread(moves[0])
    return min(_STANDARD_ERRORS_IN_95 * typical, sys.float_info.max)


def _moves(solution: Solution, statistics: Sequence[Statistics]) -> np.ndarray:
    if all(each.kind == Kind.INFLUENCE for each in statistics):
        # Their variance over all possible resamples is known without drawing any.
        return np.stack([each.values[0] * each.values.size**0.5 for each in statistics])
    return resampled_scores(solution, [Pick(0.0, each) for each in statistics])


def _spread(values: np.ndarray) -> float:
    values = values[np.isfinite(values)]
    if not len(values):
        return sys.float_info.max
    scale = np.abs(values).max()
    return float((values / scale).std() * scale) if scale else 0.0
