"""Every built-in metric against the script that an organizer would write for it.

Run `python -m benchmarks.scoring_metrics [ROWS]`. It exits with status 1 if a script is faster.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy import stats
from sklearn import metrics as sk

from benchmarks.scoring import REFERENCES, compare, make_columns, write_csv, write_solution
from scoring import METRICS


def gini(truth: Any, predicted: Any) -> float:
    return float(np.cov(truth, stats.rankdata(predicted))[0, 1] / np.cov(truth, stats.rankdata(truth))[0, 1])


def by_row(score: Callable[[str, str], float]) -> Callable[[Any, Any], float]:
    return lambda truth, predicted: float(np.mean(list(map(score, truth.tolist(), predicted.tolist()))))


def ranked_list(truth: str, predicted: str, gain: Callable[[int, int], float]) -> float:
    left, total, hits = set(truth.split()), 0.0, 0
    best = sum(gain(place, place) for place in range(1, min(len(left), 5) + 1))
    for place, item in enumerate(predicted.split()[:5], 1):
        if item in left:
            left.remove(item)
            hits += 1
            total += gain(hits, place)
    return total / best


def overlap(truth: str, predicted: str, shared_counts: int) -> float:
    true, given = set(truth.split()), set(predicted.split())
    return shared_counts * len(true & given) / (shared_counts * len(true & given) + len(true ^ given))


DISCOUNTS = (1 / np.log2(np.arange(5) + 2)).tolist()
RATES = {"f1": sk.f1_score, "fbeta": partial(sk.fbeta_score, beta=2), "precision": sk.precision_score}
RATES["recall"] = sk.recall_score
SCRIPTS: dict[str, Callable[..., float]] = {
    **REFERENCES,
    **RATES,
    **{
        f"{name}_{average}": partial(rate, average=average)
        for name, rate in RATES.items()
        for average in ("macro", "micro", "weighted")
    },
    "mse": sk.mean_squared_error,
    "mae": sk.mean_absolute_error,
    "median_absolute_error": sk.median_absolute_error,
    "rmsle": sk.root_mean_squared_log_error,
    "mape": sk.mean_absolute_percentage_error,
    "smape": lambda y, p: (2 * (y - p).abs() / (y.abs() + p.abs())).mean(),
    "r2": sk.r2_score,
    "pearson": lambda y, p: stats.pearsonr(y, p).statistic,
    "spearman": lambda y, p: stats.spearmanr(y, p).statistic,
    "pinball": sk.mean_pinball_loss,
    "mcrmse": sk.root_mean_squared_error,
    "gini": gini,
    "poisson_deviance": sk.mean_poisson_deviance,
    "gamma_deviance": sk.mean_gamma_deviance,
    "tweedie_deviance": partial(sk.mean_tweedie_deviance, power=1.5),
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "mcc": sk.matthews_corrcoef,
    "cohen_kappa": sk.cohen_kappa_score,
    "quadratic_weighted_kappa": partial(sk.cohen_kappa_score, weights="quadratic"),
    "mean_column_auc": sk.roc_auc_score,
    "average_precision": sk.average_precision_score,
    "brier": sk.brier_score_loss,
    "log_loss": sk.log_loss,
    "map_at_k": by_row(partial(ranked_list, gain=lambda hits, place: hits / place)),
    "ndcg_at_k": by_row(partial(ranked_list, gain=lambda hits, place: DISCOUNTS[place - 1])),
    "multilabel_f1": by_row(partial(overlap, shared_counts=2)),
    "word_jaccard": by_row(partial(overlap, shared_counts=1)),
    "levenshtein": by_row(Levenshtein.distance),
}


def make_pair(name: str, rows: int, random: np.random.Generator) -> list[Any]:
    """A true and a predicted column."""
    family = METRICS[name].family
    if family == "Lists and text":
        lists = (random.integers(0, 40, (rows, length)).tolist() for length in (3, 5))
        return [[" ".join(f"w{item}" for item in items) for items in column] for column in lists]
    if family == "Classification":
        return list(random.integers(0, 2 if name in RATES else 6, (2, rows)))
    if family == "Probabilities":
        return [random.integers(0, 2, rows), random.random(rows)]
    return [random.gamma(2, 100, rows).round(2) + 1, random.gamma(2, 100, rows)]


def main(rows: int) -> int:
    gains = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in METRICS:
            random = np.random.default_rng(0)
            if name == "multiclass_log_loss":
                truth, predicted = make_columns(name, rows, random)
            else:
                columns = "abc" if name in ("mcrmse", "mean_column_auc") else "a"
                pairs = {column: make_pair(name, rows, random) for column in columns}
                truth, predicted = ({column: pair[side] for column, pair in pairs.items()} for side in (0, 1))
            solution = write_solution(Path(folder, "solution.csv"), np.arange(rows), truth, random)
            submission = write_csv(Path(folder, "submission.csv"), {"id": np.arange(rows), **predicted})
            timing = compare(solution, submission, name, SCRIPTS[name], rounds=3)
            gains[name] = timing.script / timing.ours
            print(f"{name:26} {timing.ours * 1e3:8.1f} ms {gains[name]:6.1f}x the script", flush=True)
    return 0 if min(gains.values()) > 1 else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000))
