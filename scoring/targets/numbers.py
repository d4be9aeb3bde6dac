"""Numbers predicted for numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from scoring.buffers import to_arrow, to_numpy
from scoring.files.sheet import Sheet
from scoring.problems import Report
from scoring.targets.base import Answers, Compiled, Layout, Target
from scoring.values.numbers import Range, read_numbers

# Squares of these, weighted and summed over every row, still fit a float.
LARGEST = 1e140
SQUARABLE = Range(-LARGEST, LARGEST)
Ranges = Callable[[dict[str, Any]], tuple[Range, Range]]


def read_columns(sheet: Sheet, allowed: Range, report: Report) -> list[np.ndarray]:
    return [
        read_numbers(name, cells, report, allowed, sheet.separator)
        for name, cells in zip(sheet.names[1:], sheet.columns[1:], strict=True)
    ]


def stacked(columns: list[np.ndarray], several: bool) -> np.ndarray:
    return np.stack(columns) if several else columns[0]


@dataclass(frozen=True)
class Numbers(Target):
    # From the metric's parameters to the ranges of true and of predicted values.
    ranges: Ranges = lambda params: (SQUARABLE, SQUARABLE)
    several: bool = False
    predicts_numbers = True

    def compile(self, answers: Answers) -> Compiled:
        if not self.several:
            answers.only_column('For several numeric targets there is "mcrmse".', numeric=True)
        allowed = self.ranges(answers.params)[0]
        columns = [
            to_arrow(read_numbers(name, cells, answers.report, allowed, answers.separator, answers.scored))
            for name, cells in answers.columns.items()
        ]
        return Compiled(Layout(list(answers.columns)), columns)

    def truth(self, layout: Layout, columns: pa.Table, codes: np.ndarray | None) -> np.ndarray:
        return stacked([to_numpy(column) for column in columns.columns], self.several)

    def read(self, layout: Layout, sheet: Sheet, params: dict[str, Any], report: Report) -> np.ndarray:
        return stacked(read_columns(sheet, self.ranges(params)[1], report), self.several)

    def constant(self, layout: Layout) -> str:
        return "1"
