"""Tables on their way out: as CSV files and as a fingerprint."""

import csv
import hashlib
import io
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from scoring.buffers import Column, distinct, take, text_buffers, text_scalar, texts, to_arrow, to_numpy, whole
from scoring.values.labels import label_key
from scoring.values.numbers import plain_floats


def as_text(column: Column) -> Column:
    """NaN, which only an ignored row can hold, becomes an empty cell."""
    if column.type == pa.string():
        return column
    return pc.if_else(pc.is_nan(column), text_scalar(""), column.cast(pa.string()))


def write_table(path: Path, names: list[str], columns: list[Column]) -> None:
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(names)
    # Arrow quotes either all text or none.
    special = any(
        to_numpy(pc.match_substring_regex(column, '[,"\r\n]')).any() for column in {id(c): c for c in columns}.values()
    )
    options = arrow_csv.WriteOptions(include_header=False, quoting_style="needed" if special else "none")
    with pa.OSFile(str(path), "wb") as file:
        file.write(header.getvalue().encode())
        arrow_csv.write_csv(pa.Table.from_arrays(columns, names), file, options)


def fingerprint(keys: pa.Array, targets: list[Column], by_id: np.ndarray) -> str:
    """The same for the same values, whatever the metric that they were compiled for and the order of the columns."""
    digests = sorted(_digest(take(_by_value(column), by_id)) for column in targets)
    return hashlib.sha256(b"".join([_digest(take(keys, by_id)), *digests])).hexdigest()


def _by_value(column: Column) -> Column:
    if column.type == pa.string():
        values, codes = distinct(column)
        keys = texts(label_key(value) or "nan" for value in values.to_pylist())
        if (numbers := plain_floats(keys)) is None:
            return take(keys, codes)
        column = to_arrow(numbers[codes])
    return as_text(to_arrow(to_numpy(column) + 0.0))


def _digest(text: Column) -> bytes:
    offsets, content = text_buffers(whole(text))
    digest = hashlib.sha256(offsets.astype("<i4").tobytes())
    digest.update(content.data)
    return digest.digest()
