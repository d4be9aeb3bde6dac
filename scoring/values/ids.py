"""A solution's ids, and matching a submission's rows to them."""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, distinct, is_empty, matches, positions, sort_order, take, to_arrow, to_numpy, whole
from scoring.problems import Report, count, quote, some
from scoring.values.dates import Moments, read_moments
from scoring.values.permutation import Permutations
from scoring.values.text import tidy

_INTEGER = r"0|-?[1-9]\d*"
_SCIENTIFIC = r"-?\d(?:[.,]\d+)?[eE]\+?\d{1,2}"
_DATE_FIX = "Write dates as year-month-day, such as 2024-01-31."


class Ids:
    """`kind` is "integer", "date" or "text". `text` is the spelling to show, and `keys` the one to compare."""

    def __init__(self, name: str, kind: str, text: pa.Array) -> None:
        self.name, self.kind, self.text = name, kind, text
        self._as_written = Permutations(text, kind == "integer")

    @classmethod
    def from_cells(cls, name: str, cells: Column, report: Report) -> "Ids":
        text = whole(tidy(cells))
        empty = is_empty(text)
        report.cells("empty_ids", name, empty, "with no id", None)
        ids = cls(name, "text", text)
        # Without its plus sign, 1e5 may well be a code.
        if matches(text, r"-?\d+(?:[.,]\d*)?(?:[eE]\+\d+)?").all():
            if matches(integers := whole(_whole_numbers(text)), _INTEGER).all():
                ids = cls(name, "integer", integers)
        elif read_moments(text[:1]).valid.all() and ids.moments.valid.all():
            if ids.moments.ambiguous.any():
                report.note(f"The dates in {quote(name)} could be day or month first, so they match only as written.")
            else:
                ids.kind = "date"
        _report_repeats(name, distinct(ids.keys)[1], ~empty, text, report)
        return ids

    @cached_property
    def moments(self) -> Moments:
        return read_moments(self.text)

    @cached_property
    def keys(self) -> pa.Array:
        return to_arrow(self.moments.values).cast(pa.string()) if self.kind == "date" else self.text

    @cached_property
    def _by_key(self) -> Permutations:
        return Permutations(self.keys) if self.kind == "date" else self._as_written

    @cached_property
    def order(self) -> np.ndarray:
        """The rows sorted by id: the only order that may be shown, since the file's own may follow the labels."""
        if self.kind == "date":
            return np.argsort(self.moments.values)
        order = sort_order(self.text)
        if self.kind == "integer":
            return order[np.argsort(to_numpy(self.text.cast(pa.float64()))[order], kind="stable")]
        return order

    def align(self, cells: Column, report: Report) -> np.ndarray | slice | None:
        """What to index a submission's rows with to put them in these ids' order, or None after reporting why not."""
        if (order := self._as_written.find(cells)) is not None:
            return order
        text = tidy(cells)
        keys = self._keys_of(text, report)
        if keys is None:
            return None
        if (order := self._by_key.find(keys)) is not None:
            report.note(f"Matched the ids in column {quote(self.name)} by value, as some are spelled differently.")
            return order
        self._report_mismatch(text, keys, report)
        return None

    def _keys_of(self, text: Column, report: Report) -> Column | None:
        if self.kind != "date":
            return _whole_numbers(text) if self.kind == "integer" else text
        moments = read_moments(text)
        if moments.ambiguous.any():
            what = "whose date could be day first or month first"
            report.cells("ambiguous_dates", self.name, moments.ambiguous, what, text, _DATE_FIX)
            return None
        if not moments.comparable_with(self.moments):
            cause = f"Either the times in column {quote(self.name)} or the test ids lack a time zone."
            report.add("ambiguous_dates", f"{cause} Write them like {quote(self.text[int(self.order[0])].as_py())}.")
            return None
        # No real moment is this early, so each unreadable date stays an unknown id of its own.
        unreadable = np.iinfo(np.int64).min + distinct(text)[1].astype(np.int64)
        return to_arrow(np.where(moments.valid, moments.values, unreadable)).cast(pa.string())

    def _report_mismatch(self, text: Column, keys: Column, report: Report) -> None:
        found = positions(keys, self.keys)
        empty = is_empty(text)
        present = np.zeros(len(self.text), bool)
        present[found[found >= 0]] = True
        missing = self.order[~present[self.order]]
        unknown = (found < 0) & ~empty
        if len(missing):
            examples = some((quote(self.text[int(row)].as_py()) for row in missing), len(missing))
            amount = f"{len(missing):,} of the {count(len(self.text), 'test id')}"
            report.add("missing_ids", f"The file has no row for {amount}: {examples}.")
        if unknown.any():
            fix = self._likely_fix(text, take(text, np.flatnonzero(unknown)), take(self.text, missing))
            report.cells("extra_ids", self.name, unknown, "whose id is not in the test set", text, fix)
        _report_repeats(self.name, found, found >= 0, text, report)
        report.cells("empty_ids", self.name, empty, "with no id", None)

    def _likely_fix(self, text: Column, unknown: Column, missing: Column) -> str:
        first = unknown[0].as_py()
        if first.casefold() == self.name.casefold():
            return "The header is repeated among the rows."
        if not len(missing):
            return "Remove these rows."
        for start in (0, 1):
            if whole(text).equals(to_arrow(np.arange(len(text)) + start).cast(pa.string())):
                return "These look like row numbers, not test ids: copy the ids from the test file."
        if re.fullmatch(_SCIENTIFIC, first) or (self.kind == "integer" and re.fullmatch(r"\d{15}0+", first)):
            return "Long ids seem to have been rounded, as spreadsheets and floats do: keep them as text."
        if positions(pc.utf8_ltrim(unknown[:1], "0"), pc.utf8_ltrim(missing, "0"))[0] >= 0:
            return "They differ from the test ids in leading zeros: keep the ids as text."
        if positions(pc.utf8_lower(unknown[:1]), pc.utf8_lower(missing))[0] >= 0:
            return "They differ from the test ids in letter case."
        return _DATE_FIX if self.kind == "date" and not read_moments(unknown[:1]).valid[0] else ""


def _report_repeats(name: str, codes: np.ndarray, counted: np.ndarray, text: Column, report: Report) -> None:
    rows = np.flatnonzero(counted)
    if len(rows) and np.bincount(codes[rows]).max() > 1:
        repeats = counted.copy()
        repeats[rows[np.unique(codes[rows], return_index=True)[1]]] = False
        report.cells(
            "duplicate_ids", name, repeats, "with an id that an earlier row has", text, "Give each id one row."
        )


def _whole_numbers(text: Column) -> Column:
    """12.0 as 12 and 1e+05 as 100000. No digit of a long id passes through a float."""
    if to_numpy(pc.ascii_is_decimal(text)).all():
        return text
    text = whole(pc.replace_substring_regex(text, r"^(-?\d+)(?:\.0*|,00?)$", r"\1"))
    rows = np.flatnonzero(matches(text, _SCIENTIFIC))
    values = to_numpy(pc.replace_substring(take(text, rows), ",", ".").cast(pa.float64()))
    exact = (values == np.floor(values)) & (np.abs(values) < 2**53)
    replaced = np.zeros(len(text), bool)
    replaced[rows[exact]] = True
    return pc.replace_with_mask(text, to_arrow(replaced), to_arrow(values[exact].astype(np.int64)).cast(pa.string()))
