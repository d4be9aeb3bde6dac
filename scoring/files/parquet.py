"""Reads Parquet into the same columns that its CSV would give."""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from scoring.buffers import text_scalar, to_numpy
from scoring.errors import InvalidFile
from scoring.files.sheet import Request, Sheet, select
from scoring.problems import quote

_BATCH_CELLS = 1 << 20
_BATCH_BYTES = 1 << 30


def read_parquet(data: pa.Buffer, request: Request, first_rows: int | None = None) -> Sheet:
    try:
        return _read(data, request, first_rows)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InvalidFile("The Parquet file is damaged or cut short. Create it again.", "damaged") from error


def _read(data: pa.Buffer, request: Request, first_rows: int | None) -> Sheet:
    metadata = parquet.read_metadata(pa.BufferReader(data))
    stored = metadata.schema.to_arrow_schema().names
    header = [name.strip() for name in stored]
    notes: list[str] = []
    places = select(header, request, notes)
    names = list(request.columns) or header
    if first_rows is None:
        request.limits.check_rows(metadata.num_rows)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        request.limits.check_bytes(sum(group.total_byte_size for group in groups))
    leaves, rows = _plan(metadata, first_rows or _BATCH_CELLS // max(len(places), 1))
    file = parquet.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=leaves)
    for place in places:
        if pa.types.is_nested(file.schema_arrow.types[place]):
            fix = "Write one value to a cell, and a list as text with spaces between its items."
            raise InvalidFile(f"Column {quote(header[place])} holds lists or records. {fix}", "unsupported_form")
    if len(set(stored)) < len(stored):
        raise InvalidFile("The file has two columns of the same name. Keep one.", "duplicate_columns")
    parts: list[list[pa.Array]] = [[] for _ in places]
    size = 0
    read = 0
    for batch in file.iter_batches(rows, columns=[stored[place] for place in places]):
        for name, place, found in zip(names, places, parts, strict=True):
            column = batch.column(stored[place])
            size += _expanded_size(column)
            request.limits.check_bytes(size)
            found.append(_as_cells(column, name in request.numbers))
        read += len(batch)
        if first_rows and read >= first_rows:
            break
    columns = [pa.chunked_array(found, found[0].type if found else pa.string()) for found in parts]
    return Sheet(names, [column.combine_chunks() for column in columns], notes, first_row=1)


def _plan(metadata: parquet.FileMetaData, rows: int) -> tuple[list[int], int]:
    """Which columns to read as dictionaries, and how many rows at a time: one long text can stand for gigabytes."""
    leaves = set(range(metadata.num_columns))
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for leaf in range(metadata.num_columns):
            chunk = group.column(leaf)
            if {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"} & set(chunk.encodings):
                leaves.discard(leaf)
            if "DELTA_BYTE_ARRAY" in chunk.encodings:
                # Each value may repeat the one before it, and no value is longer than its chunk.
                rows = min(rows, _BATCH_BYTES // max(chunk.total_uncompressed_size, 1))
    return sorted(leaves), max(rows, 1)


def _expanded_size(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type):
        return int(column.nbytes)
    lengths = pc.binary_length(column.dictionary.cast(pa.string()))
    return int(to_numpy(lengths.take(column.indices.drop_null())).sum())


def _as_cells(column: pa.Array, number: bool) -> pa.Array:
    if number and column.type == pa.float64():
        return column
    # Narrower floats pass through their shortest spelling, as they do on the way into a CSV file.
    return pc.coalesce(column.cast(pa.string()), text_scalar(""))
