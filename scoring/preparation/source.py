"""The organizer's table, read once and kept in a form that opens at no cost."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, distinct, is_empty, matches, take, to_arrow, to_numpy
from scoring.errors import InvalidFile
from scoring.files.reader import FilePath, read_all_columns
from scoring.files.sheet import Limits, Sheet
from scoring.preparation.cells import Cells
from scoring.preparation.likeness import spread
from scoring.preparation.profile import ColumnFacts, describe, sample_size
from scoring.problems import Report, count, quote, quote_all
from scoring.values.numbers import plain_floats

FEWEST_ROWS = 10
LIMITS = Limits(columns=2000)
_SUMMARY_WORD = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
_THOUSANDS = r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+"
_KEY = b"podium.source"


@dataclass(frozen=True)
class Source:
    columns: dict[str, Column]
    # Each row's number as a spreadsheet shows it.
    row_numbers: np.ndarray
    facts: list[ColumnFacts]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.row_numbers)

    @classmethod
    def from_file(cls, path: FilePath) -> "Source":
        sheet = read_all_columns(path)
        LIMITS.check_columns(len(sheet.names))
        if len(sheet.names) < 2:
            cause = f"The file has only one column, {quote(sheet.names[0])}."
            raise InvalidFile(f"{cause} A competition needs a target and something to predict it from.", "too_small")
        _drop_summary_row(sheet)
        _drop_repeated_headers(sheet)
        if len(sheet) < FEWEST_ROWS:
            cause = f"The table has {count(len(sheet), 'row')}"
            raise InvalidFile(f"{cause}, and it takes at least {FEWEST_ROWS} to split one.", "too_small")
        sample = spread(len(sheet), sample_size(len(sheet.names)))
        _use_decimal_points(sheet, sample)
        columns = dict(zip(sheet.names, sheet.columns, strict=True))
        facts = [describe(name, take(cells, sample)) for name, cells in columns.items()]
        return cls(columns, _row_numbers(sheet), facts, sheet.notes)

    def save(self, path: Path) -> None:
        about = json.dumps({"facts": list(map(asdict, self.facts)), "notes": self.notes})
        columns = [to_arrow(self.row_numbers), *self.columns.values()]
        table = pa.Table.from_arrays(columns, ["", *self.columns], metadata={_KEY: about})
        with pa.ipc.new_file(str(path), table.schema) as writer:
            writer.write_table(table)

    @classmethod
    def load(cls, path: Path) -> "Source":
        with pa.memory_map(str(path)) as file:
            table = pa.ipc.open_file(file).read_all()
        about = json.loads(table.schema.metadata[_KEY])
        columns = dict(zip(table.column_names[1:], table.columns[1:], strict=True))
        return cls(columns, to_numpy(table[0]), [ColumnFacts(**facts) for facts in about["facts"]], about["notes"])

    def report(self, rows: np.ndarray | slice = slice(None)) -> Report:
        """For the problems of these rows, under the numbers that they have in the organizer's file."""
        numbers = self.row_numbers[rows]
        return Report(lambda index: int(numbers[index]))


def _row_numbers(sheet: Sheet) -> np.ndarray:
    return np.arange(len(sheet)) + sheet.first_row if sheet.row_numbers is None else sheet.row_numbers


def _keep(sheet: Sheet, kept: np.ndarray) -> None:
    sheet.row_numbers = _row_numbers(sheet)[kept]
    sheet.columns = [column.filter(to_arrow(kept)) for column in sheet.columns]


def _drop_summary_row(sheet: Sheet) -> None:
    last = len(sheet) - 1
    column = next(column for column in sheet.columns if column[last].as_py().strip())
    word = column[last].as_py().strip()
    if _SUMMARY_WORD.fullmatch(word) and matches(column, rf"\s*{word}\s*").sum() == 1:
        sheet.notes.append(f"Left out row {sheet.row_number(last)}, {quote(word)}, which sums up the others.")
        _keep(sheet, np.arange(len(sheet)) < last)


def _drop_repeated_headers(sheet: Sheet) -> None:
    """Left behind when files are joined end to end."""
    rows = np.arange(len(sheet))
    for name, column in zip(sheet.names, sheet.columns, strict=True):
        if not name.startswith("Unnamed: ") and len(rows):
            cells = column if len(rows) == len(sheet) else take(column, rows)
            rows = rows[matches(cells, rf"\x{{feff}}?\s*\Q{name.replace(chr(92), '')}\E\s*")]
    if 0 < len(rows) < len(sheet):
        sheet.notes.append(f"Left out {count(len(rows), 'row')} in which the header is repeated.")
        _keep(sheet, ~np.isin(np.arange(len(sheet)), rows))


def _use_decimal_points(sheet: Sheet, sample: np.ndarray) -> None:
    """The one change to cell text: competitors' tools would read 3,5 as a word."""
    marked = {}
    for place, column in enumerate(sheet.columns):
        cells = take(column, sample)
        if to_numpy(pc.match_substring_regex(cells, r"\d[.,]\d")).any() or _has_comma(column):
            marked[place] = Cells(cells, sheet.separator)
    numeric = {place: cells for place, cells in marked.items() if _is_figures(cells)}
    commas = [place for place in numeric if _has_comma(sheet.columns[place])]
    changed = {place: text for place in commas if (text := _with_points(sheet, place)) is not None}
    if not changed:
        return
    # Where commas mark decimals and no point does, 208.500 can only be thousands.
    dotted = [place for place in numeric if place not in commas]
    if all(_only_thousands(sheet.columns[place]) for place in dotted):
        changed |= {place: pc.replace_substring(sheet.columns[place], ".", "") for place in dotted}
    for place, text in changed.items():
        sheet.columns[place] = text
    names = quote_all([sheet.names[place] for place in sorted(changed)])
    sheet.notes.append(f"The table has decimal commas. The numbers in {names} are written with decimal points.")


def _has_comma(column: Column) -> bool:
    return bool(to_numpy(pc.match_substring(column, ",")).any())


def _is_figures(cells: Cells) -> bool:
    return cells.is_numeric or bool(cells.missing.all())


def _only_thousands(column: Column) -> bool:
    return bool((matches(column, rf"{_THOUSANDS}|-?\d{{1,3}}") | Cells(column).missing).all())


def _with_points(sheet: Sheet, place: int) -> Column | None:
    """The column respelled, if that leaves each number as the reader understands it."""
    values, rows = distinct(sheet.columns[place])
    cells = Cells(values, sheet.separator)
    text = pc.replace_substring(pc.replace_substring_regex(values, "[. \xa0\u202f'’]", ""), ",", ".")
    text = pc.if_else(to_arrow(cells.missing), values, pc.replace_substring(text, "−", "-"))
    present = ~cells.missing & ~is_empty(text)
    numbers = plain_floats(text.filter(to_arrow(present)))
    return take(text, rows) if numbers is not None and np.array_equal(numbers, cells.numbers[present]) else None
