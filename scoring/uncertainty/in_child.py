"""The loop over resamples that runs beside a custom metric, in its limited process. Tables are pandas frames."""

import time
from pathlib import Path
from typing import Any

import numpy as np

PLAN, SCORES = "plan.npz", "scores.npy"
# A slow metric gets through fewer resamples, and so stays within its time limit.
SECONDS_A_RESAMPLE = 0.03
FEWEST_RESAMPLES = 20


def rows_drawn(counts: np.ndarray, bucket_of_row: np.ndarray) -> np.ndarray:
    """The rows of one resample, in their own order."""
    return np.repeat(np.arange(len(bucket_of_row)), counts.take(bucket_of_row))


def loop_over_resamples(metric: dict[str, Any], folder: str) -> None:
    """Replace `score` among the metric's globals by a function that leaves the resamples' scores in the folder."""
    score = metric["score"]

    def score_resamples(solution: Any, submission: Any, id_column: str, **params: Any) -> float:
        metric["score"] = score
        plan = dict(np.load(Path(folder, PLAN)))
        give_up = time.process_time() + SECONDS_A_RESAMPLE * len(plan["counts"])
        scores: list[float] = []
        for counts in plan["counts"]:
            rows = rows_drawn(counts, plan["of_row"])
            frames = [frame.take(rows).reset_index(drop=True) for frame in (solution, submission)]
            frames[0][id_column] = frames[1][id_column] = _distinct_ids(frames[0][id_column], rows)
            try:
                scores.append(float(score(*frames, id_column, **params)))
            except Exception:  # Such as a resample with one class only.
                scores.append(np.nan)
            if len(scores) >= FEWEST_RESAMPLES and time.process_time() > give_up:
                break
        if 2 * np.isfinite(scores).sum() < len(scores):
            raise ValueError("The metric has no value on most resamples of the rows.")
        np.save(Path(folder, SCORES), scores)
        return 0.0

    metric["score"] = score_resamples


def _distinct_ids(ids: Any, rows: np.ndarray) -> Any:
    """A row that is drawn again gets a new id, or a metric that joins on ids would count it four times."""
    repeated = np.diff(rows, prepend=-1) == 0
    if ids.dtype.kind == "i":
        return ids.mask(repeated, ids.max() + np.cumsum(repeated))
    return ids.mask(repeated, ids + "~" + ids.index.astype(str))
