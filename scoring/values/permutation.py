"""Finds how a column of unique ids was reordered, several times faster than a hash join."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, chunks, positions, take, text_buffers, to_arrow, to_numpy, whole
from scoring.halves import map_in_halves

Piece = tuple[int, pa.Array]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MOST_WORDS = 32
_ROWS_AT_ONCE = 1 << 15


class Permutations:
    def __init__(self, ids: pa.Array, integers: bool = False) -> None:
        """`integers` promises whole numbers without padding."""
        self.ids, self.integers = ids, integers

    def find(self, other: Column) -> np.ndarray | slice | None:
        """What to index `other` with to get these ids; None unless it holds each exactly once, spelled the same."""
        if len(other) != len(self.ids):
            return None
        if self._in_order(other):
            return slice(None)
        if len(other) <= _ROWS_AT_ONCE:
            # Copying a short column costs less than calling NumPy once for each of its chunks.
            other = whole(other)
        if _text_size(other) != self._size:
            return None
        return self._by_sorting(other) if self._slots is None else self._by_number(other, *self._slots)

    def _in_order(self, other: Column) -> bool:
        return all(part.equals(self.ids.slice(start, len(part))) for start, part in _parts(other))

    @cached_property
    def _size(self) -> int:
        return _text_size(self.ids)

    @cached_property
    def _slots(self) -> tuple[int, int, np.ndarray] | None:
        """For integers that lie close together: the lowest, the highest, and each id's distance from the lowest."""
        numbers = _integers(self.ids) if self.integers else None
        if numbers is None:
            return None
        low, high = int(numbers.min()), int(numbers.max())
        return (low, high, (numbers - low).astype(np.int32)) if high - low < 8 * len(numbers) else None

    def _by_number(self, other: Column, low: int, high: int, slots: np.ndarray) -> np.ndarray | None:
        # Padding such as 007 makes the text longer, so the check on its size has ruled it out.
        rows = np.full(high - low + 1, -1, np.int32)

        def place(piece: Piece) -> None:
            start, part = piece
            numbers = _integers(part)
            # Otherwise the ids that this piece should have held stay without a row.
            if numbers is not None and low <= numbers.min() and numbers.max() <= high:
                rows[numbers - low] = np.arange(start, start + len(part), dtype=np.int32)

        map_in_halves(place, list(_parts(other)), len(other))
        order = rows[slots]
        return order if order.min() >= 0 else None

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The ids as words, and each one's rank by hash. None if padding them to one length would waste memory."""
        words = -(-int(to_numpy(pc.binary_length(self.ids)).max()) // 8)
        if words > _MOST_WORDS or (words - 1) * 8 * len(self.ids) > 2 * self._size:
            return None
        padded = _as_words(self.ids, words)
        ranks = np.empty(len(padded), np.int32)
        ranks[_hash_order(padded)] = np.arange(len(ranks), dtype=np.int32)
        return padded, ranks

    def _by_sorting(self, other: Column) -> np.ndarray | None:
        """Pair the rows in order of hash, check every pair, and join the few that a collision has crossed."""
        if self._sorted is None:
            order = positions(self.ids, other)
            return order if order.min() >= 0 else None
        mine, ranks = self._sorted
        theirs = _as_words(other, mine.shape[1])
        by_hash, order = _hash_order(theirs), np.empty_like(ranks)

        def unequal_pairs(rows: slice) -> np.ndarray:
            order[rows] = by_hash.take(ranks[rows])
            return np.flatnonzero(theirs.take(order[rows], axis=0) != mine[rows]) // mine.shape[1] + rows.start

        # With every id's words paired, text of the same total size has no bytes left over to differ in.
        crossed = np.concatenate(map_in_halves(unequal_pairs, _blocks(len(order)), len(order)))
        if len(crossed):
            crossed = crossed[np.diff(crossed, prepend=-1) > 0]
            suspects = np.sort(order[crossed])
            found = positions(take(self.ids, crossed), _in_row_order(other, suspects))
            if found.min() < 0:
                return None
            order[crossed] = suspects[found]
        return order


def _text_size(column: Column) -> int:
    return sum(len(text_buffers(chunk)[1]) for chunk in chunks(column))


def _integers(part: pa.Array) -> np.ndarray | None:
    # Arrow would also read hexadecimal.
    if text_buffers(part)[1].max(initial=0) <= ord("9"):
        with suppress(pa.ArrowInvalid):
            return to_numpy(part.cast(pa.int64()))
    return None


def _parts(column: Column) -> Iterator[Piece]:
    """Pieces that fit the cache, each with the number of its first row."""
    start = 0
    for chunk in chunks(column):
        for rows in _blocks(len(chunk)):
            yield start + rows.start, chunk[rows]
        start += len(chunk)


def _in_row_order(column: Column, rows: np.ndarray) -> Column:
    """A filter, since `take` would first copy all chunks into one."""
    wanted = np.zeros(len(column), bool)
    wanted[rows] = True
    return column.filter(to_arrow(wanted))


def _blocks(rows: int) -> list[slice]:
    return [slice(at, min(at + _ROWS_AT_ONCE, rows)) for at in range(0, rows, _ROWS_AT_ONCE)]


@cache
def _masks(width: int) -> np.ndarray:
    """Row n keeps the first n bytes."""
    return (np.tri(width + 1, width, -1, np.uint8) * 255).view(np.uint64)


def _as_words(column: Column, words: int) -> np.ndarray:
    """Each string as a row of 64-bit words, cut or padded with zeros."""
    width = 8 * words
    padded = np.empty((len(column), words), np.uint64)

    def fill(piece: Piece) -> None:
        start, part = piece
        offsets, content = text_buffers(part)
        content = np.concatenate([content, np.zeros(width, np.uint8)])
        windows = np.ndarray(len(content) - width + 1, f"V{width}", content, strides=(1,))
        found = windows[offsets[:-1]].view(np.uint64).reshape(-1, words)
        kept = _masks(width).take(offsets[1:] - offsets[:-1], axis=0, mode="clip")
        np.bitwise_and(found, kept, out=padded[start : start + len(part)])

    map_in_halves(fill, list(_parts(column)), len(column))
    return padded


def _hash_order(padded: np.ndarray) -> np.ndarray:
    """The rows in order of hash. Each row's number rides in the low bits, as a sort is faster than an argsort."""
    keys = np.zeros(len(padded), np.uint64)
    low_bits = np.uint64((1 << len(keys).bit_length()) - 1)
    for rows in _blocks(len(keys)):
        hashes = keys[rows]
        for word in padded[rows].T:
            hashes += word
            hashes *= _MULTIPLIER
            hashes ^= hashes >> np.uint64(32)
        hashes *= _MULTIPLIER
        hashes &= ~low_bits
        hashes |= np.arange(rows.start, rows.stop, dtype=np.uint64)
    keys.sort()
    keys &= low_bits
    return keys.astype(np.int32)
