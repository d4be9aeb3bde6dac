"""Turns the sheet of a workbook that holds the table into CSV."""

import json
import tempfile
from pathlib import Path

import pyarrow as pa

from scoring.children.launch import ChildFailed, run_script
from scoring.errors import InvalidFile
from scoring.files.header import find_header
from scoring.files.sheet import Request, locate
from scoring.problems import quote, quote_all

SECONDS = 120
LEAST_MEMORY = 256 << 20
MOST_MEMORY = 2 << 30


def table_sheet(data: pa.Buffer, request: Request, first_rows: int = 0) -> tuple[pa.Buffer, list[str]]:
    """The sheet as CSV, and notes on the choice."""
    sheets = {name: text for name, text in sheets_as_csv(data, request, first_rows).items() if len(text)}
    if not sheets:
        raise InvalidFile("The workbook is empty.", "empty_file")
    if len(sheets) == 1:
        return next(iter(sheets.values())), []
    tables = [name for name, text in sheets.items() if _holds_table(text, request)] or [next(iter(sheets))]
    if len(tables) > 1:
        raise InvalidFile(f"The workbook has several tables, on {quote_all(tables)}. Keep one sheet.", "several_files")
    return sheets[tables[0]], [f"Read the sheet {quote(tables[0])} and ignored the others."]


def sheets_as_csv(data: pa.Buffer, request: Request, first_rows: int = 0) -> dict[str, pa.Buffer]:
    """Each visible sheet by its title."""
    # In a child, because a tiny workbook with one far-off cell makes the library allocate the whole rectangle.
    room = request.limits.unpacked_bytes
    memory = min(LEAST_MEMORY + 4 * room, MOST_MEMORY)
    with tempfile.TemporaryDirectory(prefix="podium-workbook-") as name:
        folder = Path(name)
        (folder / "workbook").write_bytes(data)
        try:
            run_script("workbook_to_csv.py", folder, str(room), str(first_rows), seconds=SECONDS, memory=memory)
        except ChildFailed as error:
            message = "The workbook is damaged, has a password, or is too large to open. Save the table as CSV."
            raise InvalidFile(message, "damaged") from error
        request.limits.check_bytes(sum(path.stat().st_size for path in folder.glob("*.csv")))
        sheets = {}
        for index, title in enumerate(json.loads((folder / "sheets.json").read_text())):
            with pa.OSFile(str(folder / f"{index}.csv")) as file:
                sheets[title] = file.read_buffer()
        return sheets


def _holds_table(text: pa.Buffer, request: Request) -> bool:
    try:
        header = find_header(text, request.columns)
    except InvalidFile:
        return False
    return all(locate(header.names, request.columns)) and sum(map(bool, header.names)) > 1 and bool(header.rows)
