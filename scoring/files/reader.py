"""The way in for submissions, solutions and source tables."""

from collections import Counter
from os import PathLike
from pathlib import Path

import pyarrow as pa

from scoring.buffers import is_empty
from scoring.errors import InvalidFile, not_text
from scoring.files.delimited import drop_blank_rows, no_rows, read_delimited
from scoring.files.header import HEAD_BYTES, SEARCHED_ROWS, find_header, is_number
from scoring.files.parquet import read_parquet
from scoring.files.sheet import Request, Sheet
from scoring.files.unpack import unpack
from scoring.files.workbook import table_sheet
from scoring.problems import quote_all

FilePath = str | PathLike[str]
_LARGE_FILE = 128 << 20


def read_sheet(path: FilePath, request: Request) -> Sheet:
    form, data = unpack(Path(path), request.limits)
    if form == "parquet":
        sheet = read_parquet(data, request)
    else:
        data, notes = table_sheet(data, request) if form == "workbook" else (data, [])
        sheet = read_delimited(data, request)
        sheet.notes[:0] = notes
    if len(data) > _LARGE_FILE:
        # The parser's scratch memory would otherwise sit idle beside the arrays that NumPy allocates next.
        pa.default_memory_pool().release_unused()
    if sheet.columns:
        drop_blank_rows(sheet)
    if not sheet.columns or not len(sheet):
        raise no_rows()
    return sheet


def read_all_columns(path: FilePath) -> Sheet:
    """Every column that has a name or a value. A nameless one is called "Unnamed: 0" and so on, as in pandas."""
    sheet = read_sheet(path, Request())
    if any("\ufffd" in name for name in sheet.names):
        raise not_text()
    named = [name for name in sheet.names if name]
    if all(map(is_number, named)) and named != list(map(str, range(len(named)))):
        raise no_header(sheet.names)
    if repeated := [name for name, times in Counter(named).items() if times > 1]:
        raise InvalidFile(f"The header has {quote_all(repeated)} more than once. Keep one.", "duplicate_columns")
    kept = [place for place, name in enumerate(sheet.names) if name or not is_empty(sheet.columns[place]).all()]
    sheet.names = [sheet.names[place] or f"Unnamed: {place}" for place in kept]
    sheet.columns = [sheet.columns[place] for place in kept]
    return sheet


def no_header(names: list[str]) -> InvalidFile:
    return InvalidFile(f"The first row reads {quote_all(names)}. Add a header that names the columns.", "no_header")


def read_table(path: FilePath) -> pa.Table:
    """A table whose columns are not known beforehand, every cell as the text that was written."""
    sheet = read_all_columns(path)
    return pa.Table.from_arrays(sheet.columns, sheet.names)


def preview_table(path: FilePath, rows: int = 10) -> tuple[list[str], list[list[str]]]:
    """The header and first rows, from the start of the file alone."""
    request = Request()
    form, data = unpack(Path(path), request.limits, HEAD_BYTES)
    if form == "parquet":
        sheet = read_parquet(data, request, max(rows, 1))
        cells = zip(*(column.to_pylist() for column in sheet.columns), strict=True)
        return sheet.names, [list(row) for row in cells][:rows]
    if form == "workbook":
        data, _ = table_sheet(data, request, SEARCHED_ROWS + rows)
    header = find_header(data, (), SEARCHED_ROWS + rows)
    width = len(header.names)
    return header.names, [
        [cell.encode(errors="surrogateescape").decode(errors="replace") for cell in (row + [""] * width)[:width]]
        for row in header.rows[:rows]
    ]
