"""Parses CSV and its relatives with Arrow."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from scoring.buffers import Column, is_empty, matches, to_arrow, to_numpy
from scoring.errors import InvalidFile, not_text
from scoring.files.header import SEPARATORS, Header, find_header
from scoring.files.sheet import Limits, Request, Sheet, select
from scoring.problems import Report, count, quote, some

LONGEST_ROW = 16 << 20
_THREADS_FROM = 96 << 10
_MOST_RAGGED_ROWS = 1000
_COUNTED_AT_ONCE = 1 << 18


def read_delimited(data: pa.Buffer, request: Request) -> Sheet:
    header = find_header(data, request.columns)
    notes = []
    if header.has_title:
        notes.append(f"Ignored {count(header.rows_above, 'row')} above the header.")
    if header.separator != ",":
        notes.append(f"Read the columns as separated by {SEPARATORS[header.separator]}.")
    places = select(header.names, request, notes)
    names = list(request.columns) or header.names
    sheet = Sheet(names, [], notes, header.separator, header.rows_above + 2)
    tail = data[max(header.offset, len(data) - 4096) :].to_pybytes()
    body = data[header.offset : len(data) - len(tail) + len(tail.rstrip(b"\r\n\x1a"))]
    if not len(body):
        raise no_rows()
    _check_line_count(body, len(header.names), request.limits)
    if header.padded:
        body = _without_padding(body, header.separator)
        notes.append("Ignored the spaces around the separators.")
    # Between semicolons only a number's spelling tells its notation.
    numbers = frozenset() if header.separator == ";" else request.numbers
    types = {place: pa.float64() if name in numbers else pa.string() for place, name in zip(places, names, strict=True)}
    spill = [place + 1 for place in places if types[place] == pa.float64() and _precedes_nameless(header, place)]
    types |= dict.fromkeys(spill, pa.string())
    try:
        sheet.columns = _parse(body, header, types, multiline=not request.numbers).columns
    except pa.ArrowInvalid:
        _parse_with_care(body, header, list(types), sheet)
    request.limits.check_rows(len(sheet))
    for place in reversed(spill):
        _check_no_decimals(sheet.columns.pop(), header.names[place - 1], sheet)
    _check_last_quote(sheet, tail)
    return sheet


def _as_one_value(body: pa.Buffer, kind: pa.DataType) -> pa.Array:
    return pa.Array.from_buffers(kind, 1, [None, to_arrow(np.array([0, len(body)])).buffers()[1], body])


def _without_padding(body: pa.Buffer, separator: str) -> pa.Buffer:
    """Arrow would keep the spaces, and take a quote after them for text."""
    cell_start = rf' *([{re.escape(separator)}\r\n]|^) *("(?:[^"]|"")*")?'
    return pc.replace_substring_regex(_as_one_value(body, pa.large_binary()), cell_start, r"\1\2")[0].as_buffer()


def _precedes_nameless(header: Header, place: int) -> bool:
    return header.separator == "," and header.names[place + 1 : place + 2] == [""]


def _check_no_decimals(nameless: Column, name: str, sheet: Sheet) -> None:
    """Where rows end in a comma, 3,5 fits the header as 3 and a 5 that nobody reads."""
    report = Report(sheet.row_number)
    what, fix = "followed by digits in a column without a name", "Write numbers with a decimal point, or name it."
    report.cells("ragged_rows", name, matches(nameless, r"\d+"), what, nameless, fix)
    report.refuse_if_any()


def no_rows() -> InvalidFile:
    return InvalidFile("The file has a header but no rows below it.", "no_rows")


def _check_line_count(body: pa.Buffer, width: int, limits: Limits) -> None:
    """Before parsing, since Arrow makes a whole row of cells out of each bare line end."""
    harmless_cells = 24 * min(limits.rows, 4_000_000)
    if len(body) * width <= harmless_cells:
        return
    content = np.frombuffer(body, np.uint8)
    blocks = (content[at : at + _COUNTED_AT_ONCE] for at in range(0, len(body), _COUNTED_AT_ONCE))
    lines = sum(max(int(np.count_nonzero(block == end)) for end in b"\r\n") for block in blocks)
    # With room for line breaks within cells.
    if lines > 4 * limits.rows:
        limits.check_rows(lines)
    if lines * width > harmless_cells + 2 * len(body):
        raise InvalidFile(f"Most of the file's {lines:,} rows are blank or cut short. Remove them.", "too_many_rows")


def _parse(
    body: pa.Buffer, header: Header, types: dict[int, pa.DataType], multiline: bool, ragged: "_Ragged | None" = None
) -> pa.Table:
    threads = ragged is None and len(body) > _THREADS_FROM
    # Blocks small enough to keep every core busy, and large enough to hold many rows of a wide table.
    block = min(max(len(body) // 8, _THREADS_FROM // 2, len(header.names) << 12), 2 << 20) if threads else LONGEST_ROW
    return csv.read_csv(
        pa.BufferReader(body),
        csv.ReadOptions(use_threads=threads, block_size=block, column_names=list(map(str, range(len(header.names))))),
        csv.ParseOptions(
            delimiter=header.separator,
            newlines_in_values=multiline,
            ignore_empty_lines=False,
            invalid_row_handler=ragged,
        ),
        csv.ConvertOptions(
            column_types={str(place): kind for place, kind in types.items()},
            include_columns=list(map(str, types)),
            null_values=[""],
        ),
    )


class _Ragged:
    """Arrow calls this for each row of the wrong width."""

    def __init__(self, separator: str) -> None:
        self.filler = f'{separator} \t\xa0"'
        self.blank: list[int] = []
        self.rows: list[csv.InvalidRow] = []

    def __call__(self, row: csv.InvalidRow) -> str:
        if row.text.strip(self.filler):
            self.rows.append(row)
        else:
            self.blank.append(row.number)
        return "error" if len(self.rows) >= _MOST_RAGGED_ROWS or len(self.blank) > 1_000_000 else "skip"


def _parse_with_care(body: pa.Buffer, header: Header, places: list[int], sheet: Sheet) -> None:
    """Everything as text and on one thread, where Arrow can tell the number of a row that does not fit."""
    try:
        _as_one_value(body, pa.large_string()).validate(full=True)
    except pa.ArrowInvalid as error:
        raise not_text() from error
    ragged = _Ragged(header.separator)
    try:
        sheet.columns = _parse(body, header, dict.fromkeys(places, pa.string()), True, ragged).columns
    except pa.ArrowInvalid as error:
        if not ragged.rows:
            cause = f"a quote is never closed, a row is over {LONGEST_ROW >> 20} MB, or most rows are blank"
            raise InvalidFile(f"The file cannot be read as a table: {cause}.", "malformed") from error
    if ragged.rows:
        raise _ragged_refusal(ragged.rows, header, sheet.first_row)
    if ragged.blank:
        numbers = np.arange(len(sheet) + len(ragged.blank)) + sheet.first_row
        sheet.row_numbers = np.delete(numbers, np.array(ragged.blank) - 1)
        sheet.notes.append("Ignored blank rows.")


def _ragged_refusal(rows: list[csv.InvalidRow], header: Header, first_row: int) -> InvalidFile:
    examples = (f"row {row.number + first_row - 1} has {row.actual_columns} ({quote(row.text)})" for row in rows)
    amount = ("At least " if len(rows) >= _MOST_RAGGED_ROWS else "") + count(len(rows), "row")
    message = f"{amount} did not have the header's {count(len(header.names), 'column')}: {some(examples, len(rows))}."
    if rows[0].actual_columns > len(header.names) and header.separator == ",":
        message += " Write numbers with a decimal point, and put quotes around text that holds a comma."
    elif rows[0].text.count('"') % 2:
        message += " A quote there is never closed."
    return InvalidFile(message, "ragged_rows")


def _check_last_quote(sheet: Sheet, tail: bytes) -> None:
    """Arrow lets a quote that is never closed swallow the rest of the file."""
    if not len(sheet) or b'"' in tail.rstrip()[-1:]:
        return
    last = sheet.columns[-1][-1].as_py()
    if isinstance(last, str) and ("\n" in last or "\r" in last) and last.encode().endswith(tail.rstrip()[-8:]):
        raise InvalidFile(f"A quote opens in row {sheet.row_number(len(sheet) - 1)} and is never closed.", "malformed")


def drop_blank_rows(sheet: Sheet) -> None:
    if any(column.type == pa.float64() and not column.null_count for column in sheet.columns):
        return
    blank = np.ones(len(sheet), bool)
    for column in sheet.columns:
        blank &= is_empty(pc.utf8_trim_whitespace(column)) if column.type == pa.string() else to_numpy(column.is_null())
        if not blank.any():
            return
    numbers = np.arange(len(sheet)) + sheet.first_row if sheet.row_numbers is None else sheet.row_numbers
    sheet.row_numbers = numbers[~blank]
    kept = to_arrow(~blank)
    sheet.columns = [column.filter(kept) for column in sheet.columns]
    sheet.notes.append("Ignored blank rows.")
