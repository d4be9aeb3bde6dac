"""Rows in order of prediction. Ties form one group, so no score depends on the order of a file's rows."""

import numpy as np

_ONE = np.uint64(1)


def ascending(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An argsort and the sorted values. Each row's number rides in its value's last bits, as a plain sort is faster."""
    bits, row_bits = values.astype(float, copy=False).view(np.int64), (1 << len(values).bit_length()) - 1
    keys = (bits >> 63) & np.iinfo(np.int64).max
    keys ^= bits  # Negative floats now sort as integers too.
    keys &= ~row_bits
    keys |= np.arange(len(keys))
    keys.sort()
    keys &= row_bits
    ordered = values.take(keys)
    if (ordered[1:] < ordered[:-1]).any():  # Some differ in those bits alone.
        mended = np.argsort(ordered, kind="stable")
        return keys.take(mended), ordered.take(mended)
    return keys, ordered


def _group_ends(ordered: np.ndarray) -> np.ndarray:
    ends = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=ends[:-1])
    return ends


def _group_sums(values: np.ndarray, ends: np.ndarray) -> np.ndarray:
    if ends.all():
        return values
    starts = np.concatenate([[0], np.flatnonzero(ends[:-1]) + 1])
    return np.add.reduceat(values, starts)


def tie_groups(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct prediction from the lowest up: the weighted sum of the truth, and the weight."""
    order, ordered = ascending(predicted)
    ends = _group_ends(ordered)
    weights = np.ones(len(order)) if weights is None else weights.take(order)
    return _group_sums(truth.take(order) * weights, ends), _group_sums(weights, ends)


def ordered_pairs(flags: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None) -> tuple[float, float, float]:
    """The weight of pairs in which a 1 is predicted above a 0 (a tie counts half), of the ones, and of the zeros."""
    if predicted.min() < 0 <= predicted.max():
        (low_pairs, low_ones, low_zeros), (pairs, ones, zeros) = (
            ordered_pairs(flags.take(rows), predicted.take(rows), None if weights is None else weights.take(rows))
            for rows in (np.flatnonzero(predicted < 0), np.flatnonzero(predicted >= 0))
        )
        return low_pairs + pairs + ones * low_zeros, low_ones + ones, low_zeros + zeros
    # Floats of one sign sort as their bits do, which frees a bit to carry the flag through a plain sort: three times
    # as fast as an argsort. Within a tie, the zeros then come first.
    bits = predicted.view(np.uint64)
    keys = (~bits if predicted[0] < 0 else bits) << _ONE
    keys |= flags.astype(np.uint8)
    if weights is None:
        keys.sort()
    else:
        order = np.argsort(keys)
        keys, weights = keys.take(order), weights.take(order)
    is_one = (keys.astype(np.uint8) & 1).view(bool)
    turns = ((keys[1:] ^ keys[:-1]) == _ONE).nonzero()[0] + 1
    ties = keys.searchsorted(keys[turns - 1]), turns, keys.searchsorted(keys[turns], "right")
    if weights is None:
        places = np.flatnonzero(is_one)
        ones, zeros = len(places), len(keys) - len(places)
        above = places.sum() - ones * (ones - 1) // 2
        tied = (ties[1] - ties[0]) * (ties[2] - ties[1])
    else:
        of_ones = weights * is_one
        ones_before, zeros_before = (np.cumulative_sum(w, include_initial=True) for w in (of_ones, weights - of_ones))
        ones, zeros = ones_before[-1], zeros_before[-1]
        above = (of_ones * zeros_before[:-1]).sum()
        tied = (zeros_before[ties[1]] - zeros_before[ties[0]]) * (ones_before[ties[2]] - ones_before[ties[1]])
    return float(above - tied.sum() / 2), float(ones), float(zeros)


def midpoints(weights: np.ndarray) -> np.ndarray:
    """The weight below each group, plus half its own."""
    return np.cumsum(weights) - weights / 2


def midranks(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    order, ordered = ascending(values)
    ends = _group_ends(ordered)
    sizes = _group_sums(np.ones(len(values)) if weights is None else weights.take(order), ends)
    ranks = np.empty(len(values))
    ranks[order] = midpoints(sizes).take(np.cumsum(ends) - ends)
    return ranks
