"""Deals a solution's rows into the public and the private split."""

import numpy as np

PUBLIC, PRIVATE, IGNORED, UNDECIDED = 0, 1, 2, -1
USAGES = ("Public", "Private", "Ignored")
DEFAULT_SEED = 0


def generate_split(
    kept: np.ndarray,
    by_id: np.ndarray,
    share: float,
    seed: int | None,
    strata: np.ndarray | None,
    groups: np.ndarray | None,
    times: np.ndarray | None,
) -> np.ndarray:
    """Fill in the rows that are UNDECIDED in `kept`. The result does not depend on the order of the file's rows."""
    usage = kept.copy()
    if groups is not None:
        inherited = np.full(groups.max() + 1, UNDECIDED, np.int8)
        for split in PUBLIC, PRIVATE:
            inherited[groups[kept == split]] = split
        usage = np.where(kept == UNDECIDED, inherited[groups], kept)
    undecided = usage == UNDECIDED
    if not undecided.any():
        return usage
    if times is not None:
        public = _earliest(times, groups, share)
        if (kept == PUBLIC).any():
            public = times <= times[kept == PUBLIC].max()
        usage[undecided] = np.where(public[undecided], PUBLIC, PRIVATE)
        return usage
    rows = by_id[undecided[by_id]]
    units = np.arange(len(rows)) if groups is None else np.unique(groups[rows], return_inverse=True)[1]
    sizes = np.bincount(units)
    classes = np.zeros(len(sizes), np.int64)
    if strata is not None:
        # A group counts as its rarest class.
        rarity = np.argsort(np.argsort(-np.bincount(strata[rows]), kind="stable"))
        np.maximum.at(classes, units, rarity[strata[rows]])
    random = np.random.default_rng(DEFAULT_SEED if seed is None else seed % 2**256)
    usage[rows] = np.where(_draw(sizes, classes, share, random)[units], PUBLIC, PRIVATE)
    return usage


def _earliest(times: np.ndarray, groups: np.ndarray | None, share: float) -> np.ndarray:
    """Rows of the same time stay together, and a group goes with its first row."""
    if groups is not None:
        first = np.full(groups.max() + 1, times.max())
        np.minimum.at(first, groups, times)
        times = first[groups]
    moments, counts = np.unique(times, return_counts=True)
    if len(moments) == 1:
        return np.ones(len(times), bool)
    return np.asarray(times <= moments[np.abs(np.cumsum(counts)[:-1] - share * len(times)).argmin()])


def _draw(sizes: np.ndarray, classes: np.ndarray, share: float, random: np.random.Generator) -> np.ndarray:
    """Which units are public: the first of each class, in random order, until the class has its share of rows."""
    order = random.permutation(len(sizes))
    order = order[np.argsort(classes[order], kind="stable")]
    sizes = sizes[order]
    _, starts, counts = np.unique(classes[order], return_index=True, return_counts=True)
    reached = np.cumsum(sizes)
    before = (reached - sizes)[starts]
    # Rounding the running total keeps the overall share right among many small classes.
    quotas = np.diff(np.floor(np.append(before, reached[-1]) * share + 0.5))
    public = reached - sizes / 2 - np.repeat(before, counts) < np.repeat(quotas, counts)
    if len(starts) <= max(2, len(sizes) // 10):
        # Where classes are few, each that can appears in both splits.
        public[starts[counts > 1]] = True
        public[(starts + counts - 1)[counts > 1]] = False
    drawn = np.empty(len(sizes), bool)
    drawn[order] = public
    return drawn
