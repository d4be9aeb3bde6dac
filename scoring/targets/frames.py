"""Whatever columns a custom metric scores, typed much as pandas would type them."""

import re
from typing import Any

import numpy as np
import pyarrow as pa

from scoring.buffers import Column, matches, to_arrow, to_numpy, whole
from scoring.files.sheet import Sheet
from scoring.problems import Report
from scoring.targets.base import Answers, Compiled, Layout, Target
from scoring.values.numbers import read_numbers
from scoring.values.text import NOT_A_NUMBER, tidy


def _like_numbers(text: Column, separator: str) -> bool:
    """Where commas separate the columns, "1,2" is as likely a list."""
    digits = r"[\d.]" if separator == "," else r"[\d.,]"
    return bool(matches(text, rf"[-+−]?{digits}*\d\.?(?:[eE][-+]?\d+)?|(?i:true|false)|{NOT_A_NUMBER}|").all())


def _true_numbers(name: str, text: Column, answers: Answers) -> np.ndarray | None:
    """None for text, as codes such as 007 and integers too long for a float are. An empty cell becomes NaN."""
    scored = text.filter(to_arrow(answers.scored))
    if not _like_numbers(scored, answers.separator) or matches(scored, r"0\d+|-?\d{16,}").any():
        return None
    report = Report(answers.report.row_number)
    values = read_numbers(name, text, report, separator=answers.separator, needed=answers.scored)
    answers.report.problems += [problem for problem in report.problems if problem[0] == "ambiguous_numbers"]
    unreadable = any(code == "not_numbers" for code, _ in report.problems)
    return None if unreadable or np.isnan(values[answers.scored]).all() else values


def _typed(values: np.ndarray) -> pa.Array:
    """Whole numbers as integers, whether or not they were written with a point."""
    is_whole = (np.abs(values) < 2**53).all() and (values == np.floor(values)).all()
    return to_arrow(values.astype(np.int64) if is_whole else values)


def typed_truth(column: Column) -> Column:
    """One split's column as the metric gets it."""
    return _typed(to_numpy(column)) if column.type == pa.float64() else column


def _asked_for(answers: Answers) -> list[str]:
    """The solution's columns, less those that a parameter such as `weights_column_name` points to."""
    if asked := answers.params["submission_columns"]:
        return list(dict.fromkeys(name.strip() for name in asked.split(",")))
    given = [value for name, value in answers.params.items() if re.search("weight|group", name)]
    return [name for name in answers.columns if name not in given] or list(answers.columns)


class Frames(Target):
    """A column is text, boolean or numeric as a whole, so that both splits and both frames agree."""

    cell_bytes = 1024

    def compile(self, answers: Answers) -> Compiled:
        layout, columns = Layout(_asked_for(answers)), []
        for name, cells in answers.columns.items():
            column = tidy(cells)
            if matches(column, "(?i:true|false)")[answers.scored].all():
                layout.traits.append(f"boolean {name}")
            elif (values := _true_numbers(name, column, answers)) is None:
                layout.traits.append(f"text {name}")
            else:
                column = to_arrow(values)
            columns.append(column)
        return Compiled(layout, columns)

    def settle(self, compiled: Compiled, public: np.ndarray) -> list[str]:
        return compiled.layout.traits

    def truth(self, layout: Layout, columns: pa.Table, codes: np.ndarray | None) -> pa.Table:
        typed = [
            to_arrow(matches(columns[name], "(?i:true)")) if f"boolean {name}" in layout.traits else columns[name]
            for name in columns.column_names
        ]
        return pa.Table.from_arrays(typed, columns.column_names)

    def read(self, layout: Layout, sheet: Sheet, params: dict[str, Any], report: Report) -> pa.Table:
        columns = []
        for name, cells in zip(sheet.names[1:], sheet.columns[1:], strict=True):
            column = whole(tidy(cells))
            if f"text {name}" not in layout.traits and _like_numbers(column, sheet.separator):
                values = read_numbers(name, column, report, separator=sheet.separator)
                is_boolean = f"boolean {name}" in layout.traits and np.isin(values, (0, 1)).all()
                column = to_arrow(values == 1) if is_boolean else _typed(values)
            columns.append(column)
        return pa.Table.from_arrays(columns, layout.columns)
