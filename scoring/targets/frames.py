"""Whatever columns a custom metric scores, typed much as pandas would type them."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, matches, take, to_arrow, whole
from scoring.files.sheet import Sheet
from scoring.problems import Report
from scoring.targets.base import Answers, Compiled, Layout, Target
from scoring.values.numbers import read_numbers
from scoring.values.text import NOT_A_NUMBER, tidy

_LIKE_A_NUMBER = rf"[-+−]?[\d.,]*\d\.?(?:[eE][-+]?\d+)?|(?i:true|false)|{NOT_A_NUMBER}|"


def holds_numbers(text: Column) -> bool:
    """Codes such as 007, and integers too long for a float, are text."""
    return bool(
        matches(text, _LIKE_A_NUMBER).all()
        and not matches(text, r"0\d+|-?\d{16,}").any()
        and not matches(text, f"{NOT_A_NUMBER}|").all()
    )


def typed(values: np.ndarray) -> pa.Array:
    """Whole numbers as integers, whether or not they were written with a point."""
    is_whole = (np.abs(values) < 2**53).all() and (values == np.floor(values)).all()
    return to_arrow(values.astype(np.int64) if is_whole else values)


def typed_truth(text: Column) -> Column:
    """One split's column, typed by that split's cells alone. An empty cell among numbers becomes NaN."""
    if holds_numbers(text):
        report = Report(int)
        values = read_numbers("", text, report)
        if all(code in ("empty_values", "missing_values") for code, _ in report.problems):
            return typed(values)
    return text


class Frames(Target):
    cell_bytes = 1024

    def compile(self, answers: Answers) -> Compiled:
        asked = answers.params["submission_columns"]
        names = list(dict.fromkeys(name.strip() for name in asked.split(","))) if asked else list(answers.columns)
        columns = [tidy(cells) for cells in answers.columns.values()]
        if answers.separator == ";":
            columns = [pc.replace_substring_regex(column, r"^(-?\d+),(\d+)$", r"\1.\2") for column in columns]
        return Compiled(Layout(names, classes=list(answers.columns)), columns)

    def settle(self, compiled: Compiled, public: np.ndarray) -> list[str]:
        """The names of the target columns that hold text."""
        named = zip(compiled.layout.classes, compiled.columns, strict=True)
        return [name for name, column in named if not holds_numbers(take(column, public))]

    def truth(self, layout: Layout, columns: pa.Table, codes: np.ndarray | None) -> pa.Table:
        return columns

    def read(self, layout: Layout, sheet: Sheet, params: dict[str, Any], report: Report) -> pa.Table:
        columns = []
        for name, cells in zip(sheet.names[1:], sheet.columns[1:], strict=True):
            text = whole(tidy(cells))
            if name not in layout.traits and matches(text, _LIKE_A_NUMBER).all():
                columns.append(typed(read_numbers(name, text, report, separator=sheet.separator)))
            else:
                columns.append(text)
        return pa.Table.from_arrays(columns, layout.columns)
