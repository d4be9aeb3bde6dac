"""Tells a file's form from its first bytes, and takes off compression."""

import json
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import pyarrow as pa

from scoring.errors import InvalidFile, not_text
from scoring.files.sheet import MAX_UPLOAD_BYTES, Limits
from scoring.problems import quote_all

Form = Literal["text", "parquet", "workbook", "gzip", "zip"]

MOST_LAYERS = 2
MOST_ZIP_ENTRIES = 2000
_BLOCK = 1 << 20
_SIGNATURES: dict[bytes, Form] = {
    b"\x1f\x8b": "gzip",
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
    b"PAR1\x15": "parquet",
    b"\xd0\xcf\x11\xe0": "workbook",
}
_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, UnicodeError, OverflowError)


def unpack(path: Path, limits: Limits, text_bytes: int | None = None) -> tuple[Form, pa.Buffer]:
    """The content as Parquet, a workbook or UTF-8 text. With `text_bytes`, text may be cut off after that many."""
    size = path.stat().st_size
    if size > MAX_UPLOAD_BYTES and text_bytes is None:
        message = f"The file is larger than {MAX_UPLOAD_BYTES // 10**6} MB, which is the limit. Compress it with gzip."
        raise InvalidFile(message, "too_large")
    with pa.memory_map(str(path)) as file:
        data = file.read_buffer()
    for _ in range(MOST_LAYERS + 1):
        form = _form(data[:8].to_pybytes())
        if form == "text":
            return form, _as_utf8(data, limits, text_bytes)
        if form in ("parquet", "workbook"):
            return form, data
        try:
            stream = pa.input_stream(data, compression="gzip") if form == "gzip" else _zipped_file(data)
            if stream is None:
                return "workbook", data
            data = _drain(stream, limits, text_bytes)
        except InvalidFile:
            raise
        except (*_DAMAGE, ValueError) as error:
            raise InvalidFile(f"The {form} file is damaged or cut short. Create it again.", "damaged") from error
        except RuntimeError as error:
            message = "The zip file has a password or an unusual compression. Zip it with the default settings."
            raise InvalidFile(message, "unsupported_form") from error
    raise InvalidFile("The file is an archive inside an archive. Compress it only once.", "unsupported_form")


def _form(start: bytes) -> Form:
    return next((form for signature, form in _SIGNATURES.items() if start.startswith(signature)), "text")


def _drain(stream: Any, limits: Limits, text_bytes: int | None) -> pa.Buffer:
    # Arrow owns this memory, so its parser threads never need the interpreter to release it.
    output = pa.BufferOutputStream()
    block = stream.read(_BLOCK)
    enough = text_bytes if _form(block) == "text" else None
    while block:
        output.write(block)
        limits.check_bytes(output.tell())
        if enough is not None and output.tell() > enough:
            break
        block = stream.read(_BLOCK)
    return output.getvalue()


def _zipped_file(data: pa.Buffer) -> Any:
    """The archive's one file as a stream, or None if the archive is a workbook."""
    # Counted in the raw bytes, since merely listing millions of entries takes gigabytes.
    entries = sum(data[at : at + _BLOCK].to_pybytes().count(b"PK\x01\x02") for at in range(0, len(data), _BLOCK))
    if entries > MOST_ZIP_ENTRIES:
        raise InvalidFile("The zip file holds thousands of files. Zip only the table.", "several_files")
    archive = zipfile.ZipFile(pa.BufferReader(data))
    if {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"} & set(archive.namelist()):
        return None
    files = [entry for entry in archive.infolist() if entry.file_size and not _is_clutter(entry.filename)]
    if not files:
        raise InvalidFile("The zip file is empty.", "empty_file")
    if len(files) > 1:
        names = quote_all([entry.filename for entry in files])
        raise InvalidFile(f"The zip file holds several files: {names}. Zip only the table.", "several_files")
    if files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError("zipfile cannot bound the output of other methods")
    return archive.open(files[0])


def _is_clutter(name: str) -> bool:
    path = PurePosixPath(name)
    return "__MACOSX" in path.parts or path.name.startswith(".") or path.name in ("Thumbs.db", "desktop.ini")


def _as_utf8(data: pa.Buffer, limits: Limits, text_bytes: int | None) -> pa.Buffer:
    encoding = json.detect_encoding(data[:4].to_pybytes())
    if encoding == "utf-8":
        if text_bytes is None:
            limits.check_bytes(len(data))
        return data
    try:
        return _drain(pa.transcoding_input_stream(pa.BufferReader(data), encoding, "utf-8"), limits, text_bytes)
    except UnicodeError as error:
        raise not_text() from error
