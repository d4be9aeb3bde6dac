"""A warm `Solution.score` against the usual pandas and scikit-learn script, and against merely parsing the file.

Run `python -m benchmarks.scoring`. It exits with status 1 if a target is missed.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from sklearn import metrics

from scoring import Solution

CLASSES = ["a", "b", "c", "d", "e"]
REFERENCES: dict[str, Callable[..., float]] = {
    "auc": metrics.roc_auc_score,
    "rmse": metrics.root_mean_squared_error,
    "multiclass_log_loss": metrics.log_loss,
}


@dataclass(frozen=True)
class Timing:
    ours: float
    script: float
    parse: float


def make_ids(kind: str, rows: int, random: np.random.Generator) -> Any:
    if kind == "integer":
        return np.arange(rows) + 100_000
    return [f"id_{number:x}" for number in random.choice(1 << 48, rows, replace=False).tolist()]


def write_csv(path: Path, columns: dict[str, Any], order: np.ndarray | None = None) -> Path:
    table = pa.table(columns)
    options = csv.WriteOptions(quoting_style="none", quoting_header="none")
    csv.write_csv(table if order is None else table.take(order), path, options)
    return path


def write_solution(path: Path, ids: Any, targets: dict[str, Any], random: np.random.Generator) -> Path:
    return write_csv(
        path, {"id": ids, **targets, "Usage": np.where(random.random(len(ids)) < 0.3, "Public", "Private")}
    )


def make_columns(metric: str, rows: int, random: np.random.Generator) -> tuple[dict[str, Any], dict[str, Any]]:
    """True and predicted columns. Predictions have all 17 digits, as pandas writes them."""
    if metric == "multiclass_log_loss":
        predicted = random.dirichlet(np.ones(len(CLASSES)), rows).T
        return {"target": random.choice(CLASSES, rows)}, dict(zip(CLASSES, predicted, strict=True))
    chance = random.random(rows)
    truth = (random.random(rows) < chance).astype(int) if metric == "auc" else (chance + random.random(rows)).round(3)
    return {"target": truth}, {"target": chance}


def usual_script(solution: Path, submission: Path, reference: Callable[..., float]) -> list[float]:
    truth, predictions = pd.read_csv(solution), pd.read_csv(submission)
    true_names = list(truth.columns[1:-1])
    predictions.columns = [name if name == "id" else f"predicted_{name}" for name in predictions.columns]
    merged = truth.merge(predictions, on="id")
    parts = (merged[merged["Usage"] == usage] for usage in ("Public", "Private"))
    return [
        reference(part[true_names].squeeze(axis=1), part[predictions.columns[1:]].squeeze(axis=1)) for part in parts
    ]


def best_times(runs: list[Callable[[], object]], rounds: int) -> list[float]:
    """The runs take turns, so that other work on the machine slows them alike."""
    best = [float("inf")] * len(runs)
    for _ in range(rounds):
        for index, run in enumerate(runs):
            start = time.perf_counter()
            run()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def compare(solution_file: Path, submission: Path, metric: str, reference: Callable[..., float], rounds: int) -> Timing:
    compiled = solution_file.with_suffix(".arrow")
    Solution.from_file(solution_file, metric).save(compiled)
    solution = Solution.load(compiled)
    scores = solution.score(submission)
    expected = usual_script(solution_file, submission, reference)
    np.testing.assert_allclose(np.array([scores.public, scores.private]), expected, rtol=1e-9, atol=1e-9)
    # The bare parse is told the column types, as ours is.
    options = csv.ConvertOptions(column_types=csv.read_csv(submission).schema)
    runs: list[Callable[[], object]] = [
        lambda: usual_script(solution_file, submission, reference),
        lambda: csv.read_csv(submission, convert_options=options),
        lambda: solution.score(submission),
    ]
    script, parse, ours = best_times(runs, rounds)
    return Timing(ours, script, parse)


def measure(folder: Path, metric: str, rows: int, id_kind: str, shuffled: bool) -> Timing:
    random = np.random.default_rng(rows)
    ids = make_ids(id_kind, rows, random)
    truth, predicted = make_columns(metric, rows, random)
    solution = write_solution(folder / "solution.csv", ids, truth, random)
    order = random.permutation(rows) if shuffled else None
    submission = write_csv(folder / "submission.csv", {"id": ids, **predicted}, order)
    return compare(solution, submission, metric, REFERENCES[metric], rounds=int(np.clip(800_000 // rows, 3, 40)))


def judge(metric: str, timings: list[tuple[bool, Timing]]) -> bool:
    gains = [timing.script / timing.ours for _, timing in timings]
    ceiling = geometric_mean(timing.script / timing.parse for _, timing in timings)
    overhead = geometric_mean(timing.ours / timing.parse for _, timing in timings)
    in_order = max(timing.ours / timing.parse for shuffled, timing in timings if not shuffled)
    fast = (geometric_mean(gains) >= 10 and min(gains) >= 4) or (ceiling < 10 and overhead <= 1.5)
    met = fast and in_order <= 2
    print(
        f"{metric}: {geometric_mean(gains):.1f}x the script (worst {min(gains):.1f}x; the parse is {ceiling:.1f}x); "
        f"{overhead:.2f} of the parse (worst in order {in_order:.2f}): {'met' if met else 'MISSED'}"
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[5_000, 100_000, 1_000_000])
    parser.add_argument("--metrics", nargs="+", default=list(REFERENCES), choices=list(REFERENCES))
    options = parser.parse_args()
    results: dict[str, list[tuple[bool, Timing]]] = {metric: [] for metric in options.metrics}
    print(f"{'metric':20} {'rows':>9} ids      order     ours ms  script ms  parse ms  script/ours  ours/parse")
    with tempfile.TemporaryDirectory() as folder:
        for metric, rows, kind, shuffled in product(options.metrics, options.rows, ("integer", "text"), (False, True)):
            timing = measure(Path(folder), metric, rows, kind, shuffled)
            results[metric].append((shuffled, timing))
            print(
                f"{metric:20} {rows:9,} {kind:8} {'shuffled' if shuffled else 'in order'} {timing.ours * 1e3:8.2f} "
                f"{timing.script * 1e3:10.2f} {timing.parse * 1e3:9.2f} {timing.script / timing.ours:12.1f} "
                f"{timing.ours / timing.parse:11.2f}",
                flush=True,
            )
    verdicts = [judge(metric, timings) for metric, timings in results.items()]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
