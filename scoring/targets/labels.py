"""Class labels predicted for class labels."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, distinct
from scoring.errors import InvalidFile
from scoring.files.sheet import Sheet
from scoring.problems import Report, quote, quote_all
from scoring.targets.base import Answers, Compiled, Layout, Target
from scoring.targets.classes import compile_classes, is_missing, spelling_counts
from scoring.values.labels import is_fraction, is_numeric, label_key

_MANY = 1000


@lru_cache(maxsize=16)
def _codes(classes: tuple[str, ...]) -> tuple[dict[str, int], bool]:
    exact = spelling_counts(list(classes))
    return {label_key(label, exact): code for code, label in enumerate(classes)}, exact


def _spellings(layout: Layout, cells: Column) -> tuple[pa.Array, np.ndarray]:
    """The distinct cells. A column of probabilities is refused whatever its values, so one stands for them all."""
    values, rows = distinct(cells)
    if len(values) > _MANY and not (
        any(map(is_fraction, layout.classes)) if layout.listed else "fractions" in layout.traits
    ):
        values, merged = distinct(pc.replace_substring_regex(values, r"^-?(0|[1-9]\d*)\.\d*[1-9]\d*$", "0.5"))
        rows = merged[rows]
    return values, rows


@dataclass(frozen=True)
class Labels(Target):
    """Values are class codes. If `ordered` without a list of labels, they are the numeric labels themselves."""

    binary: bool = False
    ordered: bool = False
    takes_labels = True

    def compile(self, answers: Answers) -> Compiled:
        name, cells = answers.only_column()
        compiled = compile_classes(answers, name, cells, self.binary)
        layout = compiled.layout
        if self.ordered and not layout.listed and not all(is_numeric(label_key(label)) for label in layout.classes):
            cause = f"The labels in column {quote(name)} are not numbers, so their order is unknown."
            raise InvalidFile(f"{cause} Give the list of labels from lowest to highest.", "ambiguous_labels")
        if not layout.listed:
            answers.report.note("There is no list of labels, so a misspelt label is scored as wrong and not refused.")
        return compiled

    def settle(self, compiled: Compiled, public: np.ndarray) -> list[str]:
        layout = compiled.layout
        assert compiled.codes is not None
        keys = [label_key(layout.classes[code]) for code in np.unique(compiled.codes[public])]
        traits = ["numeric"] * all(map(is_numeric, keys)) + ["fractions"] * any(map(is_fraction, keys))
        if not layout.listed and "fractions" not in traits and any(map(is_fraction, layout.classes)):
            cause = f"Only private rows of column {quote(layout.columns[0])} have labels with decimals."
            raise InvalidFile(f"{cause} Correct them, or give the list of labels.", "ambiguous_labels")
        return traits

    def truth(self, layout: Layout, columns: pa.Table, codes: np.ndarray | None) -> np.ndarray | None:
        if self.ordered and not layout.listed:
            return np.array([float(label_key(label)) for label in layout.classes])[codes]
        return codes

    def read(self, layout: Layout, sheet: Sheet, params: dict[str, Any], report: Report) -> np.ndarray:
        name, cells = sheet.names[1], sheet.columns[1]
        values, rows = _spellings(layout, cells)
        spellings = values.to_pylist()
        code_of, exact = _codes(tuple(layout.classes))
        keys = [label_key(spelling, exact) for spelling in spellings]
        faults = [self._fault(layout, key, code_of) for key in keys]
        choices = f"Use {quote_all(layout.classes)}." if layout.listed else ""
        for code, what, fix in (
            ("empty_values", "with no value", ""),
            ("missing_values", "with a missing value", choices),
            ("probabilities", "with a probability or score where a label is wanted", f"Pick a class. {choices}"),
            ("not_numbers", "without a number", ""),
            ("unknown_labels", "with an unknown label", choices),
        ):
            if code in faults:
                bad = np.array([fault == code for fault in faults])[rows]
                report.cells(code, name, bad, what, None if code == "empty_values" else cells, fix)
        if any(faults):
            return rows
        # Without a list, whether a label is known must not show: a private row may be its only source.
        plain = set(layout.classes) if layout.listed else {key for key in keys if is_numeric(key)}
        for spelling, key in sorted(zip(spellings, keys, strict=True)):
            if spelling not in plain and (layout.listed or is_numeric(key)):
                meant = layout.classes[code_of[key]] if layout.listed else key
                report.note(f"Read the label {quote(spelling)} as {quote(meant)}.")
        if self.ordered and not layout.listed:
            return np.array([float(key) for key in keys]).take(rows)
        unknown = {key: code for code, key in enumerate(sorted(set(keys) - code_of.keys()), len(code_of))}
        return np.array([code_of[key] if key in code_of else unknown[key] for key in keys], np.int32).take(rows)

    def _fault(self, layout: Layout, key: str, code_of: dict[str, int]) -> str:
        if not key:
            return "empty_values"
        if layout.listed and key in code_of:
            return ""
        if is_missing(key) and (layout.listed or "numeric" in layout.traits):
            return "missing_values"
        if is_fraction(key) and "fractions" not in layout.traits:
            return "probabilities"
        if layout.listed:
            return "unknown_labels"
        return "not_numbers" if self.ordered and not is_numeric(key) else ""

    def constant(self, layout: Layout) -> str:
        return layout.classes[0] if layout.listed else "0"
