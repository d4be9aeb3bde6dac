"""Between Arrow and NumPy by way of raw buffers, because `pa.array`, `pa.scalar` and `to_numpy` import pandas."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Column: TypeAlias = pa.Array | pa.ChunkedArray

_DTYPES = {pa.from_numpy_dtype(np.dtype(code)): np.dtype(code) for code in ("i1", "u1", "i4", "i8", "f8")}


def chunks(column: Column) -> list[pa.Array]:
    return column.chunks if isinstance(column, pa.ChunkedArray) else [column]


def whole(column: Column) -> pa.Array:
    parts = chunks(column)
    return parts[0] if len(parts) == 1 else column.combine_chunks()


def to_numpy(column: Column) -> np.ndarray:
    """Numbers or booleans, without a copy where possible. What stands in the place of a null is undefined."""
    if column.type == pa.bool_():
        return to_numpy(column.cast(pa.uint8())).view(bool)
    dtype = _DTYPES[column.type]
    parts = [
        np.frombuffer(part.buffers()[1], dtype, len(part), part.offset * dtype.itemsize)
        for part in chunks(column)
        if len(part)
    ]
    return parts[0] if len(parts) == 1 else np.concatenate(parts or [np.empty(0, dtype)])


def to_arrow(values: np.ndarray) -> pa.Array:
    if values.dtype == bool:
        return to_arrow(values.view(np.uint8)).cast(pa.bool_())
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, data])


def texts(values: Iterable[str]) -> pa.Array:
    encoded = [value.encode() for value in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def text_scalar(value: str) -> pa.Scalar:
    return texts([value])[0]


def text_buffers(part: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The offsets of a string array, counted from zero, and the bytes that they point into."""
    if not len(part):
        return np.zeros(1, np.int32), np.empty(0, np.uint8)
    _, offsets, data = part.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(part) + 1, part.offset * 4)
    content = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    return (bounds - bounds[0] if bounds[0] else bounds), content


def take(column: Column, rows: np.ndarray) -> Column:
    return column.take(to_arrow(rows))


def matches(column: Column, pattern: str) -> np.ndarray:
    """Which cells match a pattern from their first character to their last."""
    return to_numpy(pc.match_substring_regex(column, f"^(?:{pattern})$"))


def is_empty(column: Column) -> np.ndarray:
    return to_numpy(pc.binary_length(column)) == 0


def distinct(column: Column) -> tuple[pa.Array, np.ndarray]:
    """The distinct values in order of appearance, and each row's index among them."""
    encoded = whole(column).dictionary_encode()
    return encoded.dictionary, to_numpy(encoded.indices)


def positions(column: Column, among: Column) -> np.ndarray:
    """Each value's first index in `among`, or -1."""
    found = pc.index_in(column, value_set=whole(among))
    return np.where(to_numpy(found.is_valid()), to_numpy(found), -1)


def sort_order(column: Column) -> np.ndarray:
    return to_numpy(pc.sort_indices(column).cast(pa.int64()))
