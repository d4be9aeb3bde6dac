"""Rows in order of prediction. Ties form one group, so no score depends on the order of a file's rows."""

import numpy as np

_ONE = np.uint64(1)


def _group_ends(ordered: np.ndarray) -> np.ndarray:
    ends = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=ends[:-1])
    return ends


def _sorted_flags(flags: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Zeros and ones in order of prediction, and where each group of ties ends.

    Floats of one sign sort as their bits do, which frees a bit to carry the flag through a plain sort: three times
    as fast as an argsort.
    """
    if predicted.min() < 0:
        negative, rest = np.flatnonzero(predicted < 0), np.flatnonzero(predicted >= 0)
        parts = [(~predicted.take(negative).view(np.uint64), flags.take(negative))]
        parts.append((predicted.take(rest).view(np.uint64), flags.take(rest)))
    else:
        parts = [(predicted.view(np.uint64), flags)]
    ordered, ends = [], []
    for bits, part in parts:
        keys = bits << _ONE
        keys |= part.astype(np.uint8)
        keys.sort()
        ordered.append(keys.astype(np.uint8) & 1)
        keys >>= _ONE
        ends.append(_group_ends(keys))
    return np.concatenate(ordered), np.concatenate(ends)


def _group_sums(values: np.ndarray, ends: np.ndarray) -> np.ndarray:
    if ends.all():
        return values.astype(float, copy=False)
    starts = np.concatenate([[0], np.flatnonzero(ends[:-1]) + 1])
    return np.add.reduceat(values, starts, dtype=float)


def tie_groups(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct prediction from the lowest up: the weighted sum of the truth, and the weight.

    Truth of an integer type must be zeros and ones.
    """
    if weights is None and truth.dtype.kind == "i":
        ordered, ends = _sorted_flags(truth, predicted)
    else:
        order = np.argsort(predicted)
        ordered, ends = truth.take(order), _group_ends(predicted.take(order))
        if weights is not None:
            weights = weights.take(order)
            return _group_sums(ordered * weights, ends), _group_sums(weights, ends)
    sizes = np.ones(len(ends)) if ends.all() else np.diff(np.flatnonzero(ends), prepend=-1).astype(float)
    return _group_sums(ordered, ends), sizes


def midpoints(weights: np.ndarray) -> np.ndarray:
    """The weight below each group, plus half its own."""
    return np.cumsum(weights) - weights / 2


def midranks(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    order = np.argsort(values)
    ends = _group_ends(values.take(order))
    sizes = _group_sums(np.ones(len(values)) if weights is None else weights.take(order), ends)
    ranks = np.empty(len(values))
    ranks[order] = midpoints(sizes).take(np.cumsum(ends) - ends)
    return ranks
