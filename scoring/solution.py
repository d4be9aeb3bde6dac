"""A competition's answers, ready to score submissions against."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from scoring import export
from scoring.buffers import Column, take, text_scalar, texts, to_arrow, to_numpy, whole
from scoring.compiled import Spec, read_compiled, write_compiled
from scoring.compiler import Options, compile_solution
from scoring.errors import InvalidFile, InvalidSolution, InvalidSubmission, MetricFailure, ParticipantVisibleError
from scoring.files.reader import FilePath, read_sheet
from scoring.files.sheet import MAX_UNPACKED_BYTES, Limits, Request
from scoring.halves import map_in_halves
from scoring.metrics.base import Case, Metric
from scoring.metrics.custom import custom_metric, run_custom
from scoring.metrics.registry import find_metric
from scoring.problems import Report
from scoring.split import PRIVATE, PUBLIC, USAGES
from scoring.targets.base import Values, take_rows
from scoring.targets.frames import typed_truth
from scoring.values.ids import Ids

PREVIEW_ROWS = 5


@dataclass(frozen=True)
class Scores:
    public: float
    # None if a custom metric failed on the private split alone. `private_error` then says why, for the organizer.
    private: float | None
    notes: tuple[str, ...] = ()
    private_error: str = ""


@dataclass(frozen=True)
class Predictions:
    """A valid submission, its rows (the last axis of `values`) in the solution's order."""

    values: Values
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Split:
    rows: np.ndarray
    truth: Values
    weights: np.ndarray | None


class Solution:
    """Never changes once made, so any number of threads may score from it."""

    def __init__(self, spec: Spec, table: pa.Table) -> None:
        self.spec, self._table = spec, table
        self.metric: Metric = (
            custom_metric(spec.metric, spec.source, spec.higher_is_better) if spec.source else find_metric(spec.metric)
        )
        self.ids = Ids(spec.id_column, spec.id_kind, whole(table["id"]))
        self.usage = to_numpy(table["usage"])
        # Each is None without its column. Groups and times are ranks from 0, equal for equal values.
        self.weights, self.groups, self.times = map(self._numbers, ("weight", "group", "time"))
        stored = [f"target{place}" for place in range(len(spec.target_columns))]
        # The true values: floats where the metric takes numbers, and otherwise text.
        self.targets = table.select(stored).rename_columns(spec.target_columns)

    @classmethod
    def from_file(
        cls,
        path: FilePath,
        metric: str | Metric,
        *,
        id_column: str | None = None,
        weight_column: str | None = None,
        group_column: str | None = None,
        time_column: str | None = None,
        labels: list[str] | None = None,
        public_share: float = 0.3,
        seed: int | None = None,
        previous: "Solution | None" = None,
        **params: Any,
    ) -> "Solution":
        """Read and check a solution file. Without a Usage column it is split, and ids of `previous` keep theirs."""
        metric = find_metric(metric)
        params = metric.check_params(params)
        columns = {"id": id_column, "weight": weight_column, "group": group_column, "time": time_column}
        options = Options(columns, labels, public_share, seed, (previous.ids, previous.usage) if previous else None)
        try:
            solution = cls(*compile_solution(path, metric, params, options))
        except InvalidFile as error:
            raise InvalidSolution(str(error), error.code) from error
        solution._check_defined()
        return solution

    @classmethod
    def load(cls, path: FilePath) -> "Solution":
        return cls(*read_compiled(Path(path)))

    def save(self, path: FilePath) -> None:
        write_compiled(Path(path), self.spec, self._table)

    def score(self, path: FilePath) -> Scores:
        return self.evaluate(self.read(path))

    def read(self, path: FilePath) -> Predictions:
        """Every row is checked alike, so a refusal tells nothing of a row's split or true value."""
        try:
            sheet = read_sheet(path, self._request)
            report = Report(sheet.row_number, sheet.notes)
            order = self.ids.align(sheet.columns[0], report)
            values = self.metric.target.read(self.spec.layout, sheet, self.spec.params, report)
            report.refuse_if_any()
        except InvalidFile as error:
            raise InvalidSubmission(str(error), error.code) from error
        assert order is not None
        return Predictions(take_rows(values, order), tuple(dict.fromkeys(report.notes)))

    def evaluate(self, predictions: Predictions) -> Scores:
        if self.metric.source:
            return self._evaluate_custom(predictions)
        public, private = map_in_halves(
            lambda split: self.metric.compute(self.case(predictions, split)), self.splits, len(self.usage)
        )
        return Scores(public, private, predictions.notes)

    @cached_property
    def splits(self) -> tuple[Split, Split]:
        """The public split and the private one."""
        truth = self.metric.target.truth(self.spec.layout, self.targets, self._numbers("code"))
        public, private = (
            Split(rows, take_rows(truth, rows), None if self.weights is None else self.weights[rows])
            for rows in (np.flatnonzero(self.usage == split) for split in (PUBLIC, PRIVATE))
        )
        return public, private

    def case(self, predictions: Predictions, split: Split) -> Case:
        predicted = take_rows(predictions.values, split.rows)
        return Case(split.truth, predicted, split.weights, self.spec.params, self.spec.layout.listed)

    def summary(self) -> dict[str, Any]:
        """For the organizer: the preview shows labels and splits."""
        spec = self.spec
        public, private, ignored = np.bincount(self.usage, minlength=len(USAGES)).tolist()
        shown = self._as_written(PREVIEW_ROWS)
        rows = zip(*(column.to_pylist() for column in shown.values()), strict=True)
        return {
            "id_column": spec.id_column,
            "id_kind": spec.id_kind,
            "target_columns": list(spec.target_columns),
            "submission_columns": list(self._request.columns),
            "weight_column": spec.weight_column,
            "group_column": spec.group_column,
            "time_column": spec.time_column,
            "rows": len(self.usage),
            "public_rows": public,
            "private_rows": private,
            "ignored_rows": ignored,
            "split": spec.split,
            "labels": list(spec.layout.classes) if spec.layout.listed else None,
            "notes": list(spec.notes),
            "preview": {"header": list(shown), "rows": [list(row) for row in rows]},
        }

    def write_sample(self, path: FilePath) -> None:
        layout = self.spec.layout
        constant = pa.repeat(text_scalar(self.metric.target.constant(layout)), len(self.usage))
        columns = [take(self.ids.text, self.ids.order), *[constant] * len(layout.columns)]
        export.write_table(Path(path), list(self._request.columns), columns)

    def write_csv(self, path: FilePath) -> None:
        columns = self._as_written(len(self.usage))
        export.write_table(Path(path), list(columns), list(columns.values()))

    def fingerprint(self) -> str:
        return export.fingerprint(self.ids.keys, self.targets.columns, self.ids.order)

    def _numbers(self, name: str) -> np.ndarray | None:
        return to_numpy(self._table[name]) if name in self._table.column_names else None

    def _as_written(self, rows: int) -> dict[str, Column]:
        spec = self.spec
        columns = {spec.id_column: self.ids.text} | dict(zip(spec.target_columns, self.targets.columns, strict=True))
        extras = (spec.weight_column, "weight"), (spec.group_column, "group_text"), (spec.time_column, "time_text")
        columns |= {name: self._table[stored] for name, stored in extras if name and name not in columns}
        usage = take(texts(USAGES), self.usage[:rows])
        return {name: export.as_text(column[:rows]) for name, column in columns.items()} | {"Usage": usage}

    @cached_property
    def _request(self) -> Request:
        """The limits follow from the solution's shape and ids alone, which competitors know."""
        target, columns, rows = self.metric.target, self.spec.layout.columns, len(self.usage)
        cell = max(target.cell_bytes, 32 * self.spec.params.get("k", 0) if not self.metric.source else 0)
        size = (32 << 20) + 2 * self.ids.text.nbytes + rows * (128 + cell * len(columns))
        # A spreadsheet may pad its export with a million blank rows.
        limits = Limits(min(size, MAX_UNPACKED_BYTES), 2 * rows + 1_100_000, 2 * len(columns) + 1000)
        return Request((self.spec.id_column, *columns), frozenset(columns if target.predicts_numbers else ()), limits)

    def _check_defined(self) -> None:
        reasons = []
        for name, split in zip(("public", "private"), self.splits, strict=True):
            if split.weights is not None and not split.weights.any():
                reason: str | None = "every weight is 0"
            else:
                counted = slice(None) if split.weights is None else np.flatnonzero(split.weights)
                reason = self.metric.undefined(take_rows(split.truth, counted))
            if reason:
                reasons.append(f"{self.metric.title} is undefined on the {name} rows, where {reason}.")
        if reasons:
            raise InvalidSolution("\n".join(reasons), "undefined_metric")

    def _evaluate_custom(self, predictions: Predictions) -> Scores:
        # A process for each split, so that nothing raised on the public one can quote a private label.
        with ThreadPoolExecutor(2) as pool:
            public_run, private_run = (pool.submit(self.score_custom, predictions, split) for split in self.splits)
        try:
            public = public_run.result()
        except ParticipantVisibleError as error:
            raise InvalidSubmission(str(error), "refused_by_metric") from error
        try:
            return Scores(public, private_run.result(), predictions.notes)
        except (ParticipantVisibleError, MetricFailure) as error:
            return Scores(public, None, predictions.notes, str(error))

    def score_custom(self, predictions: Predictions, split: Split) -> float:
        spec = self.spec
        ids = take(self.ids.text, split.rows)
        if spec.id_kind == "integer" and np.abs(to_numpy(self.ids.text.cast(pa.float64()))).max() < 9e18:
            ids = ids.cast(pa.int64())
        truth = pa.Table.from_arrays(list(map(typed_truth, split.truth.columns)), spec.target_columns)
        if split.weights is not None:
            truth = truth.append_column(spec.weight_column, to_arrow(split.weights))
        solution, submission = (
            table.add_column(0, spec.id_column, ids) for table in (truth, take_rows(predictions.values, split.rows))
        )
        return run_custom(spec.source or "", solution, submission, spec.params)
