"""Simulated solutions and teams for every built-in metric."""

import numpy as np
import pandas as pd

from scoring import METRICS, Solution
from scoring.split import PRIVATE
from scoring.uncertainty import Pick, gather

CUSTOM_MAE = """
def score(solution, submission, row_id_column_name):
    both = solution.merge(submission, on=row_id_column_name)
    return (both["y_x"] - both["y_y"]).abs().mean()
"""


def columns(name, signal, truth):
    """A table's target columns from a hidden signal of shape (3, rows)."""
    metric, first = METRICS[name], signal[0]
    if name in ("mcrmse", "mean_column_auc"):
        return dict(zip("abc", (signal > 0).astype(int) if truth and name != "mcrmse" else signal, strict=True))
    if name == "multiclass_log_loss":
        shares = np.exp(signal) / np.exp(signal).sum(axis=0)
        return {"y": np.array(list("abc"))[signal.argmax(axis=0)]} if truth else dict(zip("abc", shares, strict=True))
    if metric.family == "Probabilities":
        return {"y": (first > 0.5).astype(int) if truth else 1 / (1 + np.exp(1 - 2 * first))}
    if name in ("f1", "fbeta", "precision", "recall"):
        return {"y": (first > 0.3).astype(int)}
    if metric.family == "Classification":
        return {"y": np.digitize(first, [-0.8, 0, 0.6])}
    if metric.family == "Lists and text":
        return {"y": [f"a{round(a)} b{round(b)}" for a, b, _ in signal.T]}
    return {"y": np.exp(first / 2)}


class Contest:
    """The first third of the rows is public."""

    def __init__(self, folder, name, rows=900, seed=0, metric=None, extra=None, **options):
        self.folder, self.name, self.random = folder, name, np.random.default_rng(seed)
        self.signal = self.random.normal(size=(3, rows))
        usage = np.where(np.arange(rows) < rows // 3, "Public", "Private")
        path = self.write(columns(name, self.signal, truth=True) | (extra or {}) | {"Usage": usage})
        self.solution = Solution.from_file(path, metric or name, **options)

    def write(self, table):
        path = self.folder / "table.csv"
        pd.DataFrame(table).to_csv(path, index_label="id")
        return path

    def predict(self, noise):
        signal = self.signal + noise * self.random.normal(size=self.signal.shape)
        return self.solution.read(self.write(columns(self.name, signal, truth=False)))

    def pick(self, predictions):
        return Pick(self.solution.evaluate(predictions).private, gather(self.solution, predictions, PRIVATE))


def solution_of(folder, metric, private, **options):
    """A solution with these private columns, after two public rows."""
    table = pd.DataFrame(private).assign(Usage="Private")
    pd.concat([table[:2].assign(Usage="Public"), table], ignore_index=True).to_csv(folder / "s.csv", index_label="id")
    return Solution.from_file(folder / "s.csv", metric, **options)
