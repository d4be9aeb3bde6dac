"""Finds how a column of unique ids was reordered, several times faster than a hash join."""

from contextlib import suppress
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, chunks, positions, take, text_buffers, to_numpy, whole

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_HASHED_BYTES = 96
_ROWS_AT_ONCE = 1 << 15


class Permutations:
    def __init__(self, ids: pa.Array) -> None:
        self.ids = ids

    def find(self, other: Column) -> np.ndarray | slice | None:
        """What to index `other` with to get these ids; None unless it holds each exactly once, spelled the same."""
        if len(other) != len(self.ids) or _text_size(other) != self._size:
            return None
        if self._in_order(other):
            return slice(None)
        return self._by_sorting(other) if self._slots is None else self._by_number(other, *self._slots)

    def _in_order(self, other: Column) -> bool:
        start = 0
        for part in chunks(other):
            mine = self.ids.slice(start, len(part))
            if not all(map(np.array_equal, text_buffers(mine), text_buffers(part))):
                return False
            start += len(part)
        return True

    @cached_property
    def _size(self) -> int:
        return _text_size(self.ids)

    @cached_property
    def _slots(self) -> tuple[int, int, np.ndarray] | None:
        """For integers that lie close together: the lowest, the highest, and each id's distance from the lowest."""
        numbers = _integers(self.ids)
        if numbers is None or not self.ids.equals(self.ids.cast(pa.int64()).cast(pa.string())):
            return None
        low, high = int(numbers.min()), int(numbers.max())
        return (low, high, numbers - low) if high - low < 8 * len(numbers) else None

    def _by_number(self, other: Column, low: int, high: int, slots: np.ndarray) -> np.ndarray | None:
        # Padding such as 007 makes the text longer, so the check on its size has ruled it out.
        numbers = _integers(other)
        if numbers is None or numbers.min() != low or numbers.max() != high:
            return None
        rows = np.full(high - low + 1, -1, np.int32)
        rows[numbers - low] = np.arange(len(numbers), dtype=np.int32)
        order = rows.take(slots)
        return order if order.min() >= 0 else None

    @cached_property
    def _hash_ranks(self) -> np.ndarray:
        ranks = np.empty(len(self.ids), np.int32)
        ranks[_hash_order(self.ids)] = np.arange(len(ranks), dtype=np.int32)
        return ranks

    def _by_sorting(self, other: Column) -> np.ndarray | None:
        """Pair the rows in order of hash, check every pair, and join the few that a collision has crossed."""
        order = _hash_order(other).take(self._hash_ranks)
        other = whole(other)
        paired = take(other, order)
        if self._in_order(paired):
            return order
        crossed = np.flatnonzero(to_numpy(pc.not_equal(paired, self.ids)))
        found = positions(take(self.ids, crossed), take(paired, crossed))
        if found.min() < 0:
            return None
        order[crossed] = order[crossed][found]
        return order


def _text_size(column: Column) -> int:
    return sum(len(text_buffers(part)[1]) for part in chunks(column))


def _integers(column: Column) -> np.ndarray | None:
    # Arrow would also read hexadecimal.
    if all(text_buffers(part)[1].max(initial=0) <= ord("9") for part in chunks(column)):
        with suppress(pa.ArrowInvalid):
            return to_numpy(column.cast(pa.int64()))
    return None


def _hash_order(column: Column) -> np.ndarray:
    """The rows in order of hash. Each row's number rides in the low bits, as a sort is faster than an argsort."""
    keys = np.empty(len(column), np.uint64)
    low_bits = np.uint64((1 << len(column).bit_length()) - 1)
    start = 0
    for part in chunks(column):
        for at in range(0, len(part), _ROWS_AT_ONCE):
            hashes = _hashes(part.slice(at, _ROWS_AT_ONCE))
            stop = start + len(hashes)
            keys[start:stop] = hashes & ~low_bits | np.arange(start, stop, dtype=np.uint64)
            start = stop
    keys.sort()
    keys &= low_bits
    return keys.astype(np.int32)


def _hashes(part: pa.Array) -> np.ndarray:
    """A hash of each string, eight bytes at a time. It depends on the string alone, not on its neighbours."""
    offsets, content = text_buffers(part)
    lengths = np.diff(offsets)
    shortest, longest = int(lengths.min()), int(lengths.max())
    padded = np.concatenate([content, np.zeros(_HASHED_BYTES + 8, np.uint8)])
    words = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    hashes = np.zeros(len(part), np.uint64)
    for at in range(0, min(longest, _HASHED_BYTES), 8):
        if shortest == longest > 0:
            word = words[at::longest][: len(part)] & _LOW_BYTES[min(longest - at, 8)]
        else:
            word = words[at:][offsets[:-1]]
            if shortest < at + 8:
                word &= _LOW_BYTES.take(lengths - at, mode="clip")
        word *= _MULTIPLIER + np.uint64(at << 20)
        word ^= word >> np.uint64(32)
        word *= _MULTIPLIER
        hashes += word
    return hashes
