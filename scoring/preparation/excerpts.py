"""As much of the tables in any data file as fits in bounded memory and time.

Unlike a submission, a data file may be huge, an archive of many files or no table at all, and a table that the
reader would refuse for one bad row gives its answers away all the same.
"""

import gzip
import io
import json
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, parquet

from scoring.buffers import text_scalar
from scoring.errors import InvalidFile
from scoring.files.delimited import drop_blank_rows
from scoring.files.header import Header, find_header
from scoring.files.sheet import MAX_UNPACKED_BYTES, Request, Sheet
from scoring.files.workbook import sheets_as_csv

WINDOW = 2 << 20
# A larger table is seen through at most this many windows, its start and its end among them.
MOST_WINDOWS = 32
# These hold for all that is in one data file together.
MOST_UNPACKED = MAX_UNPACKED_BYTES
MOST_MEMBERS = 200
LARGEST_READ = 64 << 20
MOST_LAYERS = 3
MOST_BAD_ROWS = 5000
TABLE_ENDINGS = {"", ".csv", ".tsv", ".txt", ".tab", ".dat", ".gz", ".zip", ".parquet", ".pq", ".xlsx", ".xls", ".ods"}
_SUSPECT = re.compile("test|solution|answer|label|target|truth", re.IGNORECASE)
_UNREADABLE = (InvalidFile, OSError, EOFError, ValueError, RuntimeError, OverflowError, pa.ArrowException)
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class Excerpt:
    # Its name within an archive or workbook, if it is in one.
    member: str
    sheet: Sheet
    # How many rows follow on from the table's first without a gap.
    leading_rows: int
    complete: bool


class _BoundedFile(io.BufferedReader):
    """zipfile takes in its whole directory with one read, and millions of entries would fill the memory."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > LARGEST_READ:
            raise OSError("The directory of the archive is too large.")
        return super().read(size)


class Excerpts:
    """The tables of one data file. `wanted` names the columns by which to know a header."""

    def __init__(self, wanted: tuple[str, ...]) -> None:
        self.wanted = wanted
        self.bytes_left, self.members_left = MOST_UNPACKED, MOST_MEMBERS

    def of_file(self, path: Path, member: str = "", layer: int = 0) -> Iterator[Excerpt]:
        with _BoundedFile(io.FileIO(path)) as file, suppress(*_UNREADABLE, *_DAMAGED):
            start = file.peek(8)
            if start.startswith(b"PAR1"):
                yield self._of_parquet(path, member)
            elif start.startswith(b"\xd0\xcf\x11\xe0"):
                yield from self._of_workbook(path)
            elif start.startswith(b"PK\x03\x04"):
                yield from self._of_zip(file, path, layer)
            elif start.startswith(b"\x1f\x8b"):
                yield from self._of_stream(gzip.GzipFile(fileobj=file), member, layer)
            else:
                yield self._of_text(_windows_of_file(file, path.stat().st_size), member)

    def _of_zip(self, file: IO[bytes], path: Path, layer: int) -> Iterator[Excerpt]:
        archive = zipfile.ZipFile(file)
        if {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"} & set(archive.namelist()):
            yield from self._of_workbook(path)
            return
        entries = [
            entry
            for entry in archive.infolist()
            # zipfile cannot bound the output of other methods.
            if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) and entry.file_size
            if PurePosixPath(entry.filename).suffix.lower() in TABLE_ENDINGS
        ]
        for entry in sorted(entries, key=_turn):
            if self.members_left <= 0:
                return
            self.members_left -= 1
            with suppress(*_UNREADABLE, *_DAMAGED), archive.open(entry) as stream:
                yield from self._of_stream(stream, entry.filename, layer)

    def _of_stream(self, stream: Any, member: str, layer: int) -> Iterator[Excerpt]:
        if layer >= MOST_LAYERS or self.bytes_left <= 0:
            return
        if not stream.peek(8).startswith((b"PAR1", b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
            yield self._of_text(enumerate(self._blocks(stream)), member)
            return
        with tempfile.NamedTemporaryFile(prefix="podium-member-") as copy:
            copy.writelines(self._blocks(stream))
            copy.flush()
            yield from self.of_file(Path(copy.name), member, layer + 1)

    def _blocks(self, stream: Any) -> Iterator[bytes]:
        # What came before the damage can be read by competitors too.
        with suppress(EOFError, *_DAMAGED):
            while self.bytes_left > 0 and (block := stream.read(WINDOW)):
                self.bytes_left -= len(block)
                yield block

    def _of_workbook(self, path: Path) -> Iterator[Excerpt]:
        # Each costs a process.
        self.members_left -= MOST_MEMBERS // 20
        with pa.memory_map(str(path)) as mapped:
            sheets = sheets_as_csv(mapped.read_buffer(), Request())
        for title, text in sheets.items():
            with suppress(*_UNREADABLE):
                yield self._of_text(_windows_of_file(pa.BufferReader(text), len(text)), title * (len(sheets) > 1))

    def _of_parquet(self, path: Path, member: str) -> Excerpt:
        file = parquet.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False)
        names = [field.name for field in file.schema_arrow if not _is_opaque(field.type)]
        probe = next(file.iter_batches(16, columns=names), None)
        # As text, a number takes about as much again.
        row_bytes = probe.nbytes // len(probe) + 8 * len(names) if probe else 1

        def batches() -> Iterator[pa.RecordBatch]:
            for batch in file.iter_batches(min(max(WINDOW // max(row_bytes, 1), 1), 1 << 16), columns=names):
                self.bytes_left -= batch.nbytes
                yield batch
                if self.bytes_left <= 0:
                    return

        runs = [pa.Table.from_batches(run) for run in _runs(_thinned(enumerate(batches())))]
        columns = [pc.coalesce(column.cast(pa.string()), text_scalar("")) for column in pa.concat_tables(runs).columns]
        return Excerpt(member, Sheet(names, columns), len(runs[0]), len(runs[0]) == file.metadata.num_rows)

    def _of_text(self, windows: Iterator[tuple[int, bytes]], member: str) -> Excerpt:
        _, start = next(windows, (0, b""))
        encoding = json.detect_encoding(start[:4])
        # Found first, so that what is no table costs one window.
        header = find_header(pa.py_buffer(_utf8(start, encoding)), self.wanted)
        runs = _runs(_thinned(chain([(0, start)], windows)))
        complete = len(runs) == 1 and self.bytes_left > 0
        sheets: list[Sheet] = []
        while runs:
            text = _utf8(b"".join(runs.pop(0)), encoding)
            begin = text.find(b"\n") + 1 if sheets else header.offset
            end = text.rfind(b"\n") + 1 if runs else len(text)
            sheets.append(_parse(pa.py_buffer(text)[begin:end], header))
        columns = [
            pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string())
            for parts in zip(*(sheet.columns for sheet in sheets), strict=True)
        ]
        return Excerpt(member, Sheet(header.names, columns, separator=header.separator), len(sheets[0]), complete)


def _turn(entry: zipfile.ZipInfo) -> tuple[bool, bool, int]:
    """The likeliest first, since the allowance may run out."""
    path = PurePosixPath(entry.filename)
    return path.suffix.lower() in ("", ".txt"), not _SUSPECT.search(path.name), entry.file_size


def _is_opaque(kind: pa.DataType) -> bool:
    return pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType)


def _utf8(data: bytes, encoding: str) -> bytes:
    return data.decode(encoding, errors="replace").encode()


def _windows_of_file(file: Any, size: int) -> Iterator[tuple[int, bytes]]:
    for number, _ in _thinned(enumerate(range(0, size, WINDOW))):
        file.seek(number * WINDOW)
        yield number, file.read(WINDOW)


def _thinned(numbered: Iterator[tuple[int, Any]]) -> list[tuple[int, Any]]:
    """All of a short sequence. Of a long one the first, the last two, and others at even steps."""
    kept: list[tuple[int, Any]] = []
    step = 1
    for item in numbered:
        kept.append(item)
        if len(kept) > 2 and kept[-3][0] % step:
            del kept[-3]
        if len(kept) > MOST_WINDOWS:
            step *= 2
            kept[:-2] = [pair for pair in kept[:-2] if pair[0] % step == 0]
    return kept


def _runs(numbered: list[tuple[int, Any]]) -> list[list[Any]]:
    """Neighbours joined."""
    runs: dict[int, list[Any]] = {}
    for place, (number, item) in enumerate(numbered):
        runs.setdefault(number - place, []).append(item)
    return list(runs.values())


def _parse(body: pa.Buffer, header: Header) -> Sheet:
    names = list(map(str, range(len(header.names))))
    bad_rows = count()
    try:
        columns = csv.read_csv(
            pa.BufferReader(body),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * WINDOW),
            csv.ParseOptions(
                delimiter=header.separator,
                newlines_in_values=True,
                invalid_row_handler=lambda row: "skip" if next(bad_rows) < MOST_BAD_ROWS else "error",
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).columns
    except pa.ArrowInvalid:
        columns = [pa.chunked_array([], pa.string())] * len(names)
    sheet = Sheet(header.names, columns)
    drop_blank_rows(sheet)
    return sheet
