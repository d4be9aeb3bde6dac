"""A published table as the site reads it, and the pandas call that reads it the same way."""

import gzip
import json
import re
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from competitions.data_files import PREVIEW_CELL
from competitions.models import DataFile
from competitions.storage import local_path
from podium.starter.quoting import literal
from scoring import InvalidFile, preview_table
from scoring.buffers import texts
from scoring.files.header import HEAD_BYTES, SEARCHED_ROWS, Header, find_header
from scoring.files.sheet import Request, is_unnamed, locate
from scoring.files.unpack import unpack
from scoring.files.workbook import table_sheet
from scoring.problems import Report
from scoring.values.numbers import read_numbers

# These have no stored preview, so they are opened, but only if their names promise a table.
WITHOUT_PREVIEW = re.compile(r".*(train|test).*\.(zip|txt)", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    file: DataFile
    header: list[str]
    rows: list[list[str]]

    @property
    def columns(self) -> list[str]:
        return [name for name in self.header if not is_unnamed(name)]

    def find(self, name: str) -> str | None:
        """This table's spelling of a column's name."""
        return next((self.header[place] for place in locate(self.header, (name,))[0]), None)

    def cells(self, name: str) -> list[str]:
        """The column's first values that are not empty."""
        place = self.header.index(name)
        return [cell for row in self.rows if (cell := row[place].strip())]


@dataclass(frozen=True)
class Reading:
    # Code with `{}` where the file's path goes, and the further arguments of its call.
    call: str
    options: dict[str, Any]
    imports: tuple[str, ...] = ()
    package: str = ""
    decimal_comma: bool = False
    # The table's name within a zip file.
    member: str = ""

    def code(self, path: str) -> str:
        if self.member:
            path = f"ZipFile({path}).open({literal(self.member)})"
        options = "".join(f", {name}={literal(value)}" for name, value in self.options.items())
        return self.call.replace("{}", path + options, 1)


def table_in(file: DataFile) -> Table | None:
    """From the stored preview, unless that leaves out columns or cuts their names."""
    if preview := file.preview:
        header = preview["header"]
        if len(header) == preview["columns"] and all(len(name) < PREVIEW_CELL for name in header):
            return Table(file, header, preview["rows"])
    elif not WITHOUT_PREVIEW.fullmatch(file.name):
        return None
    start = _start(file.key)
    return Table(file, *start) if start else None


@lru_cache(maxsize=256)
def _start(key: str) -> tuple[list[str], list[list[str]]] | None:
    try:
        with local_path(key) as path:
            header, rows = preview_table(path)
    except InvalidFile:
        return None
    return header, [[cell[:PREVIEW_CELL] for cell in row] for row in rows]


@lru_cache(maxsize=256)
def reading_of(key: str) -> Reading:
    """Stored files never change, so neither does the answer."""
    request = Request()
    with local_path(key) as path:
        form, data = unpack(path, request.limits, HEAD_BYTES)
        if form == "parquet":
            call = "parquet.read_table({}).to_pandas(ignore_metadata=True)"
            return Reading(call, {}, ("from pyarrow import parquet",), "pyarrow")
        if form == "workbook":
            header = find_header(table_sheet(data, request, SEARCHED_ROWS)[0], ())
            call = 'max(pd.read_excel({}, sheet_name=None, engine="openpyxl", **AS_TEXT).values(), key=np.size)'
            options: dict[str, Any] = {"skiprows": header.rows_above} if header.rows_above else {}
            return Reading(call, options, (), "openpyxl", _has_decimal_comma(header))
        return _delimited(path, find_header(data, ()))


def _delimited(path: Path, header: Header) -> Reading:
    options: dict[str, Any] = {"sep": header.separator, "skiprows": header.rows_above, "compression": None}
    if not all(header.names):
        # The header may be shorter than the rows, which pandas would answer by shifting every column.
        names = header.names
        options["names"] = [
            name if name and names.index(name) == at else f"Unnamed: {at}" for at, name in enumerate(names)
        ]
        options["skiprows"] += 1
    with path.open("rb") as file:
        start = file.read(4)
    name = ""
    if start.startswith(b"\x1f\x8b"):
        options["compression"] = "gzip"
        with gzip.open(path) as packed:
            start = packed.read(4)
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            # pandas refuses an archive to which macOS has added its hidden files.
            member = max(archive.infolist(), key=lambda it: (PurePosixPath(it.filename).name[:1] != ".", it.file_size))
            with archive.open(member) as unpacked:
                start = unpacked.read(4)
        name = member.filename
    encoding = json.detect_encoding(start).removesuffix("-sig")
    defaults = {"sep": ",", "skiprows": 0, "encoding": "utf-8", "compression": None}
    options = {option: it for option, it in (options | {"encoding": encoding}).items() if it != defaults.get(option)}
    imports = ("from zipfile import ZipFile",) if name else ()
    call = 'pd.read_csv({}, encoding_errors="replace", **AS_TEXT)'
    return Reading(call, options, imports, "", _has_decimal_comma(header), name)


def _has_decimal_comma(header: Header) -> bool:
    """Whether the site's own reader takes a comma in the first rows for a decimal mark."""
    for column in zip(*header.rows, strict=False):
        if cells := [cell for cell in column if "," in cell and cell.isascii()]:
            read, without = (
                read_numbers("", texts(spelt), Report(int), separator=header.separator)
                for spelt in (cells, [cell.replace(",", "") for cell in cells])
            )
            if np.isfinite(read).all() and (read != without).any():
                return True
    return False
