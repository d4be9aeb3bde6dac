"""Deals a split's rows into the buckets that are resampled, and draws the resamples that all teams share."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from scoring.solution import Solution

MOST_BUCKETS = 1024
FEWEST_BLOCKS = 20
RESAMPLES = 1000
# Stored statistics depend on these streams. RandomState, unlike Generator, keeps them across NumPy's releases.
_DEALING_SEED, _DRAWING_SEED = 1, 2


@dataclass(frozen=True, eq=False)
class Buckets:
    of_row: np.ndarray
    count: int
    # What a bucket never cuts through: "rows", "groups" or "blocks" of time.
    unit: str

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.of_row, minlength=self.count).astype(float)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_row, values, self.count)


_dealt: WeakKeyDictionary[Solution, dict[int, Buckets]] = WeakKeyDictionary()


def buckets_of(solution: Solution, split: int) -> Buckets:
    known = _dealt.setdefault(solution, {})
    if split not in known:
        rows = solution.splits[split].rows
        groups, times = (None if column is None else column[rows] for column in (solution.groups, solution.times))
        known[split] = deal(len(rows), groups, times)
    return known[split]


def deal(rows: int, groups: np.ndarray | None = None, times: np.ndarray | None = None) -> Buckets:
    """A single group or a single time says nothing of which rows go together, so it is passed over."""
    group_count, groups = _renumbered(groups, rows)
    if times is not None and group_count > 1:
        first = np.full(group_count, times.max())
        np.minimum.at(first, groups, times)
        times = first[groups]
    moments, times = _renumbered(times, rows)
    if moments >= (FEWEST_BLOCKS if group_count > 1 else 2):
        # Blocks grow longer and more numerous together, so that they outlast the series' memory.
        count = min(moments, max(FEWEST_BLOCKS, math.isqrt(moments)), MOST_BUCKETS)
        return Buckets(times * count // moments, count, "blocks")
    units, of_row, unit = (group_count, groups, "groups") if group_count > 1 else (rows, np.arange(rows), "rows")
    count = min(units, MOST_BUCKETS)
    return Buckets(np.random.RandomState(_DEALING_SEED).permutation(units)[of_row] % count, count, unit)


@lru_cache(maxsize=4)
def draws(buckets: int) -> np.ndarray:
    """How often each resample draws each bucket: (resamples, buckets)."""
    drawn = np.random.RandomState(_DRAWING_SEED).randint(buckets, size=(RESAMPLES, buckets))
    drawn += buckets * np.arange(RESAMPLES)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)
    counts.flags.writeable = False
    return counts


def _renumbered(values: np.ndarray | None, rows: int) -> tuple[int, np.ndarray]:
    if values is None:
        return 1, np.zeros(rows, np.intp)
    distinct, codes = np.unique(values, return_inverse=True)
    return len(distinct), codes
