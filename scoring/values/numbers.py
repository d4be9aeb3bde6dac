"""Columns of numbers, in any notation that can be told apart."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, is_empty, matches, to_arrow, to_numpy
from scoring.problems import Report, quote
from scoring.values.text import NOT_A_NUMBER

PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_SPACES = "[ \xa0\u202f'’]"
_WITH_POINT = rf"{PLAIN}|[-+]?[1-9]\d{{0,2}}(?:(?:,\d{{3}})+|(?:{_SPACES}\d{{3}})+)(?:\.\d*)?"
_WITH_COMMA = (
    r"[-+]?(?:\d+,?\d*|,\d+)(?:[eE][-+]?\d+)?"
    rf"|[-+]?[1-9]\d{{0,2}}(?:(?:\.\d{{3}})+|(?:{_SPACES}\d{{3}})+)(?:,\d*)?"
)


@dataclass(frozen=True)
class Range:
    """The values that a metric is defined on."""

    low: float = -np.inf
    high: float = np.inf
    excludes_low: bool = False
    fix: str = ""

    def below(self, values: np.ndarray) -> np.ndarray:
        return values <= self.low if self.excludes_low else values < self.low


ANY = Range()


def read_numbers(
    name: str,
    cells: Column,
    report: Report,
    allowed: Range = ANY,
    separator: str = ",",
    needed: np.ndarray | None = None,
) -> np.ndarray:
    """The column as floats. Reports each cell (of the `needed` rows) that is not a finite number in range."""
    checked = np.ones(len(cells), bool) if needed is None else needed
    values = _as_floats(name, cells, report, separator, checked)
    extremes = np.array([values.min(), values.max()])
    if np.isfinite(extremes).all() and not allowed.below(extremes[0]) and extremes[1] <= allowed.high:
        return values
    finite = np.isfinite(values)
    if cells.type == pa.string():
        trimmed = pc.utf8_trim_whitespace(cells)
        empty, missing = is_empty(trimmed), matches(trimmed, f"{NOT_A_NUMBER}|{PLAIN}") & ~finite
    else:
        empty = to_numpy(cells.is_null())
        missing = ~finite & ~empty
    report.cells("empty_values", name, checked & empty, "with no value", None)
    report.cells("missing_values", name, checked & missing, "with a missing or infinite value", cells)
    fix = "Write plain numbers, such as -1234.5."
    report.cells("not_numbers", name, checked & ~finite & ~empty & ~missing, "without a readable number", cells, fix)
    low = f"{'at or ' * allowed.excludes_low}below {allowed.low:g}"
    for outside, what in (allowed.below(values), low), (values > allowed.high, f"above {allowed.high:g}"):
        report.cells("out_of_range", name, checked & finite & outside, f"with a value {what}", cells, allowed.fix)
    return values


def plain_floats(cells: Column) -> np.ndarray | None:
    """The column as floats if every cell is a plain number, NaN or infinity."""
    with suppress(pa.ArrowInvalid):
        # A failing cast visits every cell, so try a few first.
        cells[:16].cast(pa.float64())
        return to_numpy(cells.cast(pa.float64()))
    return None


def _as_floats(name: str, cells: Column, report: Report, separator: str, checked: np.ndarray) -> np.ndarray:
    """NaN stands for each cell that is no number. The `checked` rows alone decide the notation."""
    if cells.type == pa.float64():
        return np.where(to_numpy(cells.is_null()), np.nan, to_numpy(cells)) if cells.null_count else to_numpy(cells)
    # Semicolons are the sign of a country where the comma marks decimals, and the point thousands.
    continental = separator == ";"
    has_points = continental and to_numpy(pc.match_substring(cells, ".")).any()
    may_be_thousands = has_points and matches(cells[:16], _WITH_COMMA)[checked[:16]].all()
    if not may_be_thousands and (values := plain_floats(cells)) is not None:
        return values
    comma_note = f"Read the numbers in column {quote(name)} with commas as decimal marks."
    if continental and not has_points and (values := plain_floats(pc.replace_substring(cells, ",", "."))) is not None:
        report.note(comma_note)
        return values
    text = pc.replace_substring(pc.utf8_trim_whitespace(cells), "−", "-")
    if (is_flag := matches(text, "(?i:true|false)"))[checked].all():
        report.note(f"Read TRUE and FALSE in column {quote(name)} as 1 and 0.")
        return np.where(is_flag, matches(text, "(?i:true)"), np.nan)
    point, comma = matches(text, _WITH_POINT), matches(text, _WITH_COMMA)
    only_point, only_comma = (checked & point & ~comma).sum(), (checked & comma & ~point).sum()
    commas, points = (checked & point & to_numpy(pc.match_substring(text, mark)) for mark in ",.")
    unsettled = not only_point and not only_comma
    if only_comma > only_point or (unsettled and continental and commas.any() and not points.any()):
        report.note(comma_note)
        readable, text = comma, pc.replace_substring(pc.replace_substring(text, ".", ""), ",", ".")
    else:
        readable = point
        if unsettled:
            for mark, unclear in ("comma", commas), ("point", points & continental):
                what = f"where a {mark} could mean decimals or thousands"
                fix = "Write numbers with no thousands separator, and with other than three decimals."
                report.cells("ambiguous_numbers", name, unclear, what, cells, fix)
        elif commas.any():
            report.note(f"Read the commas in column {quote(name)} as thousands separators.")
    values = np.full(len(cells), np.nan)
    digits = pc.replace_substring_regex(text.filter(to_arrow(readable)), f",|{_SPACES}", "")
    values[readable] = to_numpy(digits.cast(pa.float64()))
    return values
