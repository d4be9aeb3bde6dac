"""Every submission's score in every resample. All share the resamples, so their differences are paired."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.metrics.base import ClassCounts, RowSums
from scoring.solution import Solution
from scoring.uncertainty.buckets import RESAMPLES, draws
from scoring.uncertainty.statistics import Kind, Statistics

_SUMS_AT_ONCE = 2048


class Pick(NamedTuple):
    score: float
    statistics: Statistics


def resampled_scores(solution: Solution, picks: Sequence[Pick]) -> np.ndarray:
    """(picks, resamples), not finite where the metric is undefined. Equal picks get equal scores, to the last bit."""
    rescored = [pick.statistics.values.shape[1] for pick in picks if pick.statistics.kind == Kind.SCORES]
    scores = np.empty((len(picks), min(rescored, default=RESAMPLES)))
    first_with: dict[int, int] = {}
    originals = [
        first_with.setdefault(hash((pick.score, pick.statistics.values.tobytes())), place)
        for place, pick in enumerate(picks)
    ]
    alike: dict[tuple[Kind, int], list[int]] = {}
    for place in first_with.values():
        alike.setdefault((picks[place].statistics.kind, len(picks[place].statistics.values)), []).append(place)
    with np.errstate(all="ignore"):
        for (kind, sums), places in alike.items():
            step = max(1, _SUMS_AT_ONCE // sums)
            for batch in (places[start : start + step] for start in range(0, len(places), step)):
                scores[batch] = _scores(solution, kind, [picks[place] for place in batch], scores.shape[1])
    return scores if len(first_with) == len(picks) else scores[originals]


def _scores(solution: Solution, kind: Kind, picks: list[Pick], resamples: int) -> np.ndarray:
    if kind == Kind.SCORES:
        return np.stack([pick.statistics.values[0, :resamples] for pick in picks])
    values = np.stack([pick.statistics.values for pick in picks], axis=1)
    counts = draws(values.shape[-1])[:resamples].T
    if kind == Kind.INFLUENCE:
        return np.array([[pick.score] for pick in picks]) + values[0] @ (counts - 1)
    # Sums of the weights or of the truth are the same for everyone, and are multiplied out once.
    products = [(each[:1] if (each == each[0]).all() else each) @ counts for each in values]
    sums, form = np.moveaxis(np.stack(np.broadcast_arrays(*products)), 0, -1), solution.metric.form
    assert isinstance(form, RowSums | ClassCounts)
    return form.finish(
        sums if isinstance(form, RowSums) else sums.reshape(*sums.shape[:2], 3, -1), solution.spec.params
    )
