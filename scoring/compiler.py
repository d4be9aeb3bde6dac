"""Checks a solution file and turns it into a compiled solution."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, distinct, is_empty, positions, sort_order, texts, to_arrow, whole
from scoring.compiled import Spec
from scoring.errors import InvalidFile
from scoring.files.reader import FilePath, read_all_columns
from scoring.metrics.base import Metric
from scoring.problems import Report, count, quote
from scoring.roles import assign_roles
from scoring.split import IGNORED, PRIVATE, PUBLIC, UNDECIDED, USAGES, generate_split
from scoring.targets.base import Answers
from scoring.values.dates import read_moments
from scoring.values.ids import Ids
from scoring.values.numbers import Range, read_numbers
from scoring.values.text import tidy

_WEIGHTS = Range(0, 1e15)
_SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "mean", "average"}


@dataclass(frozen=True)
class Options:
    columns: dict[str, str | None]
    labels: list[str] | None
    public_share: float
    seed: int | None
    # An earlier solution's ids, and the usage of each.
    previous: tuple[Ids, np.ndarray] | None


def compile_solution(path: FilePath, metric: Metric, params: dict[str, Any], options: Options) -> tuple[Spec, pa.Table]:
    _check_options(metric, options)
    sheet = read_all_columns(path)
    report = Report(sheet.row_number, sheet.notes)
    roles = assign_roles(sheet, options.columns, metric.target.predicts_numbers, report)
    cells = dict(zip(sheet.names, sheet.columns, strict=True))
    ids = Ids.from_cells(roles.id, cells[roles.id], report)
    _check_last_row(ids, report)
    kept = _previous_usage(ids, options.previous)
    usage = _given_usage(roles.usage, cells[roles.usage], kept, report) if roles.usage else kept
    scored = usage != IGNORED
    targets = {name: cells[name] for name in roles.targets}
    compiled = metric.target.compile(Answers(targets, scored, options.labels, params, sheet.separator, report))
    if roles.id in compiled.layout.columns:
        report.add("duplicate_columns", f"A submission would need two columns called {quote(roles.id)}.")
    stored: dict[str, Column] = {"id": ids.text}
    stored |= {f"target{place}": column for place, column in enumerate(compiled.columns)}
    if compiled.codes is not None:
        stored["code"] = to_arrow(compiled.codes)
    if roles.weight:
        weights = read_numbers(roles.weight, cells[roles.weight], report, _WEIGHTS, sheet.separator, scored)
        stored["weight"] = to_arrow(weights)
    groups = times = None
    if roles.group:
        stored["group_text"] = tidy(cells[roles.group])
        groups = _group_ranks(roles.group, stored["group_text"], scored, report)
        stored["group"] = to_arrow(groups)
    if roles.time:
        stored["time_text"] = tidy(cells[roles.time])
        times = _time_ranks(roles.time, stored["time_text"], sheet.separator, scored, report)
        stored["time"] = to_arrow(times)
    report.refuse_if_any()
    if not roles.usage:
        usage = generate_split(kept, ids.order, options.public_share, options.seed, compiled.codes, groups, times)
    _check_splits(usage, bool(roles.usage))
    stored["usage"] = to_arrow(usage)
    compiled.layout.traits = metric.target.settle(compiled, np.flatnonzero(usage == PUBLIC))
    spec = Spec(
        metric=metric.name,
        higher_is_better=metric.higher_is_better,
        source=metric.source,
        params=params,
        id_column=roles.id,
        id_kind=ids.kind,
        target_columns=list(targets),
        weight_column=roles.weight,
        group_column=roles.group,
        time_column=roles.time,
        layout=compiled.layout,
        split="given" if roles.usage else "generated",
        notes=list(dict.fromkeys(report.notes)),
    )
    return spec, pa.Table.from_arrays([whole(column) for column in stored.values()], list(stored))


def _check_options(metric: Metric, options: Options) -> None:
    if not 0 < options.public_share < 1:
        raise InvalidFile(f"The public share must be between 0 and 1, not {options.public_share}.", "bad_split")
    if options.columns["weight"] and not metric.supports_weights:
        raise InvalidFile(f"The metric {quote(metric.name)} takes no weight column.", "bad_weights")
    if options.labels and not metric.target.takes_labels:
        raise InvalidFile(f"The metric {quote(metric.name)} takes no list of labels.", "bad_labels")


def _check_last_row(ids: Ids, report: Report) -> None:
    last = len(ids.text) - 1
    name = ids.text[last].as_py()
    # Among ids that are words themselves, "total" may be one more.
    if name.casefold().rstrip(":") in _SUMMARY_ROWS and not ids.text[0].as_py().isalpha():
        report.add("total_row", f"Row {report.row_number(last)}, {quote(name)}, looks like a summary. Remove it.")


def _previous_usage(ids: Ids, previous: tuple[Ids, np.ndarray] | None) -> np.ndarray:
    if previous is None:
        return np.full(len(ids.text), UNDECIDED, np.int8)
    earlier, usage = previous
    found = positions(ids.keys, earlier.keys) if ids.kind == earlier.kind else positions(ids.text, earlier.text)
    return np.where(found >= 0, usage[found], UNDECIDED).astype(np.int8)


def _given_usage(name: str, cells: Column, kept: np.ndarray, report: Report) -> np.ndarray:
    words = texts(["public", "private", "ignored", "publictest", "privatetest", "ignore"])
    found = positions(pc.utf8_lower(pc.utf8_trim_whitespace(cells)), words)
    report.cells("bad_usage", name, found < 0, "with something other than Public, Private or Ignored", cells)
    usage = (found % len(USAGES)).astype(np.int8)
    if moved := int(((kept != UNDECIDED) & (kept != usage)).sum()):
        report.note(f"The Usage column moves {count(moved, 'row')} to another split than in the previous solution.")
    return usage


def _group_ranks(name: str, text: Column, scored: np.ndarray, report: Report) -> np.ndarray:
    report.cells("empty_values", name, scored & is_empty(text), "with no value", None)
    values, codes = distinct(text)
    return np.argsort(sort_order(values)).astype(np.int32)[codes]


def _time_ranks(name: str, text: Column, separator: str, scored: np.ndarray, report: Report) -> np.ndarray:
    values, codes = distinct(text)
    moments = read_moments(pc.replace_substring_regex(values, r"^(\d{4}-\d\d)$", r"\1-01"))
    if not moments.valid.any():
        times = read_numbers(name, text, report, separator=separator, needed=scored)
    else:
        fix = "Write dates as year-month-day, such as 2024-01-31."
        report.cells("not_dates", name, scored & ~moments.valid[codes], "without a readable date", text, fix)
        what = "whose date could be day first or month first"
        report.cells("ambiguous_dates", name, moments.ambiguous[codes], what, text, fix)
        if not moments.comparable_with(moments):
            report.add("ambiguous_dates", f"Only some times in column {quote(name)} have a time zone.")
        times = moments.values[codes]
    return np.unique(times, return_inverse=True)[1].astype(np.int32)


def _check_splits(usage: np.ndarray, given: bool) -> None:
    for split in PUBLIC, PRIVATE:
        if not (usage == split).any():
            fix = f"Mark some rows {USAGES[split]}." if given else "It needs more rows, groups or distinct times."
            raise InvalidFile(f"The solution has no {USAGES[split].lower()} rows. {fix}", "bad_split")
