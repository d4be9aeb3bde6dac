"""What every kind of target provides."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from scoring.buffers import Column, matches, take
from scoring.errors import InvalidFile
from scoring.files.sheet import Sheet, name_key
from scoring.problems import Report, quote, quote_all

# An array whose last axis is the rows, Arrow text for lists and text, or an Arrow table for a custom metric.
Values = Any


def take_rows(values: Values, rows: np.ndarray | slice) -> Values:
    if isinstance(rows, slice):
        return values
    return values.take(rows, axis=-1) if isinstance(values, np.ndarray) else take(values, rows)


@dataclass
class Layout:
    """What a submission must look like. Competitors may learn all of it, but for `classes` when not `listed`."""

    columns: list[str]
    # Labels in the order of their codes. Where `listed`, any other label is refused.
    classes: list[str] = field(default_factory=list)
    listed: bool = False
    # Facts about the public rows' targets, or the types of a custom metric's, that decide how predictions are read.
    traits: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Answers:
    """A solution's target columns on their way in. Rows that are not `scored` may hold anything."""

    columns: dict[str, Column]
    scored: np.ndarray
    labels: list[str] | None
    params: dict[str, Any]
    separator: str
    report: Report

    def only_column(self, fix: str = "", numeric: bool = False) -> tuple[str, Column]:
        """The one target. Others that can only be remarks are dropped from `columns`."""
        names = [name for name in self.columns if not re.fullmatch("(remark|note|comment)s?", name_key(name))]
        if numeric and len(names) > 1:
            names = [name for name in names if matches(self.columns[name][:1000], r"[^a-zA-Z]*\d.*").any()]
        if len(names) == 1 and (others := [name for name in self.columns if name not in names]):
            self.report.note(f"Took {quote(names[0])} as the target and ignored {quote_all(others)}.")
            for name in others:
                del self.columns[name]
        if len(self.columns) > 1:
            cause = f"This metric scores one target column, but the file has {quote_all(list(self.columns))}."
            fix = f"Remove the others, or name them as the id, weight, group or time column. {fix}"
            raise InvalidFile(f"{cause} {fix}".strip(), "extra_columns")
        return next(iter(self.columns.items()))


@dataclass(frozen=True)
class Compiled:
    layout: Layout
    # The target columns as they are stored and exported, and each row's class where there are classes.
    columns: list[Column]
    codes: np.ndarray | None = None


class Target(ABC):
    """Reports problems to the `Report` that it is given; its results count only if there were none."""

    takes_labels = False
    predicts_numbers = False
    # How long a predicted cell may be on average, beyond a multiple of the solution's own text.
    cell_bytes = 32

    @abstractmethod
    def compile(self, answers: Answers) -> Compiled: ...

    def settle(self, compiled: Compiled, public: np.ndarray) -> list[str]:
        """The layout's traits, once the split is known."""
        return []

    @abstractmethod
    def truth(self, layout: Layout, columns: pa.Table, codes: np.ndarray | None) -> Values:
        """The stored targets in the form that the metric takes."""

    @abstractmethod
    def read(self, layout: Layout, sheet: Sheet, params: dict[str, Any], report: Report) -> Values:
        """The predictions in the submission's row order. The sheet has the id column, then the layout's."""

    def constant(self, layout: Layout) -> str:
        """A valid prediction for every cell of the sample submission."""
        return "0"
