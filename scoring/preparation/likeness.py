"""Whether one column is a copy of another, beyond what a constant or luck would match."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from scoring.buffers import take, to_numpy
from scoring.preparation.cells import Cells

# A copy may have a few corrected labels, and numbers that went through a spreadsheet or a narrower float.
LEAST_SKILL = 0.95
ROUNDING = 1e-4
# Luck matches this much information once in a million tries.
CONVINCING_BITS = 20
MOST_RELABELLED_CLASSES = 50


@dataclass(frozen=True)
class Likeness:
    # The rows in which both have a value.
    rows: int = 0
    # 1 if all of them agree, 0 if no more do than with the best constant.
    skill: float = 0.0
    # The information in those rows' targets.
    bits: float = 0.0

    @property
    def is_copy(self) -> bool:
        return self.skill >= LEAST_SKILL and self.bits >= CONVINCING_BITS


def likeness(column: Cells, target: Cells, among: np.ndarray | bool = True) -> Likeness:
    """Compares row by row: values as they are, and classes also under other names."""
    rows = np.flatnonzero(~column.missing & ~target.missing & among)
    if not len(rows):
        return Likeness()
    truth = target.ranks[rows]
    agreeing = _equal(column, rows, target, rows).mean()
    # Numbers that all lie within rounding of each other agree in any order.
    if agreeing > 0.5 and target.is_numeric and target.variety > MOST_RELABELLED_CLASSES:
        shuffled = np.random.default_rng(0).permutation(rows)
        if _equal(column, shuffled, target, rows).mean() > commonest_share(truth) + 0.1:
            agreeing = (column.numbers[rows] == target.numbers[rows]).mean()
    if column.variety == target.variety <= min(MOST_RELABELLED_CLASSES, len(rows) // 15):
        agreeing = max(agreeing, _agreement_by_class(column.ranks[rows], truth))
    return Likeness(len(rows), skill(agreeing, truth), information(truth))


def commonest_share(classes: np.ndarray) -> float:
    return float(np.bincount(classes).max() / len(classes))


def skill(agreeing: float, truth: np.ndarray) -> float:
    """The share of the best constant's mistakes that are not made."""
    baseline = commonest_share(truth)
    return float((agreeing - baseline) / (1 - baseline)) if baseline < 1 else 0.0


def information(classes: np.ndarray) -> float:
    counts = np.bincount(classes)
    counts = counts[counts > 0]
    return float(-(counts * np.log2(counts / len(classes))).sum())


def telling_rows(classes: np.ndarray, most: int) -> np.ndarray:
    """Up to `most` rows spread over all, and up to half as many that lack the commonest value, however rare."""
    others = np.flatnonzero(classes != np.bincount(classes).argmax())
    return np.union1d(spread(len(classes), most), others[spread(len(others), most // 2)])


def spread(rows: int, most: int) -> np.ndarray:
    """Drawn at random, since every n-th row would fall in step with a pattern in the table."""
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def _equal(column: Cells, rows: np.ndarray, target: Cells, target_rows: np.ndarray) -> np.ndarray:
    if target.is_numeric:
        with np.errstate(all="ignore"):
            return np.isclose(column.numbers[rows], target.numbers[target_rows], rtol=ROUNDING, atol=0)
    return to_numpy(pc.equal(take(column.words, rows), take(target.words, target_rows)))


def _agreement_by_class(names: np.ndarray, truth: np.ndarray) -> float:
    counts = np.zeros((names.max() + 1, truth.max() + 1))
    np.add.at(counts, (names, truth), 1)
    return float(counts.max(axis=1).sum() / len(truth))
