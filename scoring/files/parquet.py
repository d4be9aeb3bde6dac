"""Reads Parquet into the same columns that its CSV would give."""

import json
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, text_scalar
from scoring.children.launch import ChildFailed, run_script
from scoring.errors import InvalidFile, not_text
from scoring.files.sheet import Request, Sheet, select
from scoring.problems import quote

SECONDS = 120
LEAST_MEMORY = 512 << 20


def read_parquet(data: pa.Buffer, request: Request, first_rows: int | None = None) -> Sheet:
    # In a child: a damaged footer can make Arrow abort the process, and a few bytes can stand for gigabytes.
    limits = request.limits
    arguments = map(str, (limits.unpacked_bytes, first_rows or limits.rows + 1, limits.columns))
    with tempfile.TemporaryDirectory(prefix="podium-parquet-") as name:
        folder = Path(name)
        (folder / "parquet").write_bytes(data)
        try:
            memory = LEAST_MEMORY + 2 * limits.unpacked_bytes
            run_script("parquet_to_arrow.py", folder, *arguments, seconds=SECONDS, memory=memory)
        except ChildFailed as error:
            raise InvalidFile("The Parquet file is damaged or cut short. Create it again.", "damaged") from error
        about = json.loads((folder / "about.json").read_text())
        if not about["fits"]:
            raise limits.too_large()
        with pa.memory_map(str(folder / "cells.arrow")) as file:
            table = pa.ipc.open_file(file).read_all()
    header = [name.strip() for name in about["names"]]
    sheet = Sheet(list(request.columns) or header, [], first_row=1)
    places = select(header, request, sheet.notes)
    if first_rows is None:
        limits.check_rows(max(about["rows"], len(table)))
    for name, place in zip(sheet.names, places, strict=True):
        if place in about["unreadable"]:
            fix = "Write one value to a cell, and a list as text with spaces between its items."
            raise InvalidFile(f"Column {quote(header[place])} holds lists, records or bytes. {fix}", "unsupported_form")
        sheet.columns.append(_as_cells(table.column(place), name in request.numbers))
    return sheet


def _as_cells(column: Column, number: bool) -> Column:
    if number and column.type == pa.float64():
        return column
    try:
        column.validate(full=True)
    except pa.ArrowInvalid as error:
        raise not_text() from error
    return pc.coalesce(column.cast(pa.string()), text_scalar(""))
