"""Putting rows in order of time, from dates in any spelling that has one meaning, or from numbers."""

import numpy as np
import pyarrow.compute as pc

from scoring.buffers import Column, distinct, is_empty
from scoring.preparation.cells import Cells
from scoring.problems import Report, quote
from scoring.values.dates import Moments, read_moments
from scoring.values.numbers import read_numbers
from scoring.values.text import tidy

DATE_ORDERS = {"day": "Day first: 31/01/2024", "month": "Month first: 01/31/2024"}
_YEAR = r"((?:1[6-9]|2[01])\d\d)"
_SHORT_DATE = r"^(\d{1,2}[/.]\d{1,2}[/.]|\d{1,2}[-/ ][a-z]{3,9}[-/ ]|[a-z]{3,9} \d{1,2},? )"
_EITHER_WAY = r"^(\d{1,2})[-/ ](\d{1,2})[-/ ](\d{4})"
# Spellings that would be too loose for an id, but still put rows in order.
_RESPELLINGS = (
    (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", ""),
    (r"(\d)(?:st|nd|rd|th)(?: of)?([ ,])", r"\1\2"),
    (r" ?gmt$", "z"),
    (rf"{_SHORT_DATE}([0-6]\d)( |$)", r"\120\2\3"),
    (rf"{_SHORT_DATE}([7-9]\d)( |$)", r"\119\2\3"),
    (rf"^{_YEAR}[-/m](\d{{1,2}})$", r"\1-\2-1"),
    (rf"^(\d{{1,2}})[-/]{_YEAR}$", r"\2-\1-1"),
    (rf"^([a-z]{{3,9}})[-/ .,]+{_YEAR}$", r"1 \1 \2"),
    (rf"^{_YEAR}[-/ ]([a-z]{{3,9}})$", r"1 \2 \1"),
    # Quarters and weeks need only keep their order.
    (rf"^{_YEAR}[- ]?q([1-4])$", r"\1-\2-1"),
    (rf"^q([1-4])[-/ ]?{_YEAR}$", r"\2-\1-1"),
    (rf"^{_YEAR}-?w([0-5]\d)$", r"\1-1-1 0:\2"),
)
# These could be numbers, so they count as dates only where the whole column fits.
_DISGUISED = (
    (rf"^(\d{{1,2}})\.{_YEAR}$", r"\2-\1-1"),
    (rf"^{_YEAR}\.(\d{{1,2}})$", r"\1-\2-1"),
    (rf"^{_YEAR}(\d\d)(\d\d)$", r"\1-\2-\3"),
    (rf"^(\d{{1,2}})(\d\d){_YEAR}$", r"\1/\2/\3"),
)


def looks_like_dates(cells: Column) -> bool:
    return bool(read_moments(_respelled(cells)).valid.mean() > 0.9)


def time_ranks(name: str, cells: Column, report: Report, date_order: str = "") -> np.ndarray:
    """From 0, equal for the same instant. They count only if nothing was reported."""
    text = tidy(cells)
    values, rows = distinct(text)
    if date_order:
        # That the day or the month comes first also settles that 31-01-24 does not begin with its year.
        values = pc.replace_substring_regex(values, r"^(\d{1,2})-(\d{1,2})-(\d\d)( |$)", r"\1/\2/\3\4")
    found = _as_dates(values, date_order)
    if found is None and np.isfinite(Cells(values[:100]).numbers).any():
        return _ranks(read_numbers(name, text, report))
    dates, moments = found or (values, read_moments(values))
    empty = is_empty(text)
    report.cells("empty_values", name, empty, "with no value", None)
    fix = "Write dates as year-month-day, such as 2024-01-31."
    report.cells("not_dates", name, ~moments.valid[rows] & ~empty, "without a readable date", text, fix)
    if not moments.comparable_with(moments):
        report.add("mixed_zones", f"Only some times in column {quote(name)} have a time zone.")
    ranks = _ranks(moments.values)
    # Monthly dates are in the same order either way.
    if moments.ambiguous.any() and not np.array_equal(ranks, _ranks(read_moments(_in_order(dates, "month")).values)):
        what = "whose date could be day first or month first"
        report.cells("ambiguous_dates", name, moments.ambiguous[rows], what, text, "Say which comes first.")
    return ranks[rows]


def _as_dates(values: Column, date_order: str) -> tuple[Column, Moments] | None:
    """The values in a spelling that the reader of dates takes, and its reading. None if they are not dates."""

    def read(dates: Column) -> tuple[Column, Moments]:
        return dates, read_moments(_in_order(dates, date_order) if date_order else dates)

    start = values[:100]
    if read_moments(start).valid.all() and (found := read(values))[1].valid.all():
        return found
    if read_moments(_respelled(start)).valid.any():
        return read(_respelled(values))
    for rule in _DISGUISED:
        if read_moments(pc.replace_substring_regex(start, *rule)).valid.all():
            found = read(pc.replace_substring_regex(values, *rule))
            if found[1].valid.all():
                return found
    return None


def _respelled(cells: Column) -> Column:
    text = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
    for pattern, spelling in _RESPELLINGS:
        text = pc.replace_substring_regex(text, pattern, spelling)
    return text


def _in_order(dates: Column, date_order: str) -> Column:
    return pc.replace_substring_regex(dates, _EITHER_WAY, r"\3-\2-\1" if date_order == "day" else r"\3-\1-\2")


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]
