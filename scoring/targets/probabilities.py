"""Probabilities or ranking scores predicted for classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from scoring.buffers import to_arrow, to_numpy
from scoring.errors import InvalidFile
from scoring.files.sheet import Sheet
from scoring.problems import Report, quote, quote_all, some
from scoring.targets.base import Answers, Compiled, Layout, Target
from scoring.targets.classes import compile_classes
from scoring.targets.numbers import Numbers, read_columns, stacked
from scoring.values.labels import is_numeric, label_key
from scoring.values.numbers import Range, read_numbers

PROBABILITY = Range(0, 1, fix="Predict probabilities from 0 to 1, not percentages or raw model outputs.")
MOST_CLASSES = 5000


def _indicators(answers: Answers) -> list[np.ndarray]:
    columns = []
    for name, cells in answers.columns.items():
        values = read_numbers(name, cells, answers.report, separator=answers.separator, needed=answers.scored)
        other = answers.scored & np.isfinite(values) & (values != 0) & (values != 1)
        answers.report.cells("out_of_range", name, other, "with a value other than 0 or 1", cells)
        columns.append(values)
    return columns


def _are_shares(classes: list[str]) -> bool:
    return all(is_numeric(key) and 0 <= float(key) <= 1 for key in map(label_key, classes))


@dataclass(frozen=True)
class ClassScores(Target):
    """One number for the positive class, or one column for each class. The truth is class codes."""

    allowed: Range = PROBABILITY
    # Which of the two layouts the metric takes. With both, two classes get one column.
    single: bool = True
    per_class: bool = False
    takes_labels = True
    predicts_numbers = True

    def compile(self, answers: Answers) -> Compiled:
        if self.per_class and len(answers.columns) > 1:
            return self._one_hot(answers)
        name, cells = answers.only_column('For several yes-or-no targets there is "mean_column_auc".')
        if self.per_class:
            earlier = len(answers.report.problems)
            compiled = compile_classes(answers, name, cells)
            layout = compiled.layout
            if not answers.labels and len(layout.classes) > 2 and _are_shares(layout.classes):
                cause = f"Column {quote(name)} holds probabilities, and this metric needs each row's true class."
                raise InvalidFile(f"{cause} If these are the classes, give the list of labels.", "undefined_metric")
            if len(layout.classes) > MOST_CLASSES:
                raise InvalidFile(f"Column {quote(name)} has more than {MOST_CLASSES:,} classes.", "too_many_columns")
            if len(layout.classes) > (2 if self.single else 1):
                layout.columns, layout.listed = layout.classes, True
                return compiled
            if not self.single:
                raise InvalidFile(f"Column {quote(name)} has only one class.", "undefined_metric")
            del answers.report.problems[earlier:]
        return compile_classes(answers, name, cells, binary=True)

    def _one_hot(self, answers: Answers) -> Compiled:
        names, columns = list(answers.columns), _indicators(answers)
        if answers.labels and sorted(answers.labels) != sorted(names):
            raise InvalidFile(f"The list of labels differs from the columns {quote_all(names)}.", "bad_labels")
        marks = np.stack(columns) == 1
        wrong = answers.scored & (marks.sum(axis=0) != 1)
        _report_rows(answers.report, "not_one_hot", wrong, "Each row needs a 1 in exactly one class column")
        codes = marks.argmax(axis=0).astype(np.int32)
        return Compiled(Layout(names, names, listed=True), [to_arrow(column) for column in columns], codes)

    def truth(self, layout: Layout, columns: pa.Table, codes: np.ndarray | None) -> np.ndarray | None:
        return codes

    def read(self, layout: Layout, sheet: Sheet, params: dict[str, Any], report: Report) -> np.ndarray:
        values = stacked(read_columns(sheet, self.allowed, report), len(layout.columns) > 1)
        if values.ndim > 1:
            _report_rows(report, "out_of_range", values.max(axis=0) == 0, "Each row needs a probability above 0")
        return values

    def constant(self, layout: Layout) -> str:
        return repr(1 / max(len(layout.columns), 2))


def _report_rows(report: Report, code: str, bad: np.ndarray, rule: str) -> None:
    if len(rows := np.flatnonzero(bad)):
        examples = some((f"row {report.row_number(int(row))}" for row in rows), len(rows))
        report.add(code, f"{rule}, unlike {examples}.")


class IndicatorScores(Numbers):
    """A ranking score for each of several yes-or-no columns."""

    def compile(self, answers: Answers) -> Compiled:
        columns = _indicators(answers)
        # Splits are stratified by each row's rarest positive column, the first to go missing from one of them.
        marks = np.stack(columns) == 1
        rarest_first = marks[np.argsort(marks.sum(axis=1), kind="stable")]
        strata = np.where(marks.any(axis=0), rarest_first.argmax(axis=0) + 1, 0).astype(np.int32)
        return Compiled(Layout(list(answers.columns)), [to_arrow(column) for column in columns], strata)

    def truth(self, layout: Layout, columns: pa.Table, codes: np.ndarray | None) -> np.ndarray:
        return np.stack([to_numpy(column) == 1 for column in columns.columns]).astype(np.int8)

    def constant(self, layout: Layout) -> str:
        return "0.5"
