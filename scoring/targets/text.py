"""Free text, and lists of items with spaces between them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, is_empty, take, to_numpy, whole
from scoring.files.sheet import Sheet
from scoring.problems import Report, count, quote
from scoring.targets.base import Answers, Compiled, Layout, Target
from scoring.values.text import tidy

# Edit distance takes time in proportion to the product of two lengths.
LONGEST_TEXT = 100_000
_LIST_FIX = "Separate the items with spaces alone, as in: 12 7 30."


def _punctuated(cells: Column) -> np.ndarray:
    return to_numpy(pc.match_substring_regex(cells, r"[,;|\[\]]"))


@dataclass(frozen=True)
class Text(Target):
    items: bool = False
    truth_may_be_empty: bool = True
    cell_bytes = 1024

    def _clean(self, name: str, cells: Column, report: Report) -> pa.Array:
        text = tidy(cells)
        too_long = to_numpy(pc.utf8_length(text)) > LONGEST_TEXT
        report.cells("too_large", name, too_long, f"with more than {LONGEST_TEXT:,} characters", None)
        if self.items and to_numpy(pc.match_substring(text, ".0")).any():
            # Twice, because neighbours share the space between them.
            for _ in range(2):
                text = pc.replace_substring_regex(text, r"(^|\s)(\d+)\.0+(\s|$)", r"\1\2\3")
        return whole(text)

    def compile(self, answers: Answers) -> Compiled:
        name, cells = answers.only_column()
        text = self._clean(name, cells, answers.report)
        if not self.truth_may_be_empty:
            fix = "The metric is undefined there: mark such rows Ignored in a Usage column."
            answers.report.cells("empty_values", name, answers.scored & is_empty(text), "with no value", None, fix)
        if self.items:
            bracketed = answers.scored & to_numpy(pc.match_substring_regex(text, r"^\[.*\]$|[,;] "))
            answers.report.cells("list_format", name, bracketed, "with a list in brackets or commas", text, _LIST_FIX)
        return Compiled(Layout([name]), [text])

    def settle(self, compiled: Compiled, public: np.ndarray) -> list[str]:
        return ["punctuated"] * bool(_punctuated(take(compiled.columns[0], public)).any())

    def truth(self, layout: Layout, columns: pa.Table, codes: np.ndarray | None) -> pa.Array:
        return whole(columns.column(0))

    def read(self, layout: Layout, sheet: Sheet, params: dict[str, Any], report: Report) -> pa.Array:
        name = sheet.names[1]
        text = self._clean(name, sheet.columns[1], report)
        if self.items and "punctuated" not in layout.traits:
            report.cells("list_format", name, _punctuated(text), "with brackets or separators", text, _LIST_FIX)
        empty = is_empty(text)
        if empty.all():
            report.cells("empty_values", name, empty, "with no value", None)
        elif empty.any():
            report.note(f"Scored {count(int(empty.sum()), 'empty cell')} in column {quote(name)} as empty answers.")
        return text
