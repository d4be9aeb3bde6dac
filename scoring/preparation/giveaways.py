"""Finding the columns, the id and the order of the rows among them, that tell the target on their own."""

from dataclasses import dataclass

import numpy as np

from scoring.buffers import take
from scoring.preparation.cells import Cells
from scoring.preparation.division import Division
from scoring.preparation.likeness import CONVINCING_BITS, information, likeness, telling_rows
from scoring.preparation.plan import ROW_ORDER, Plan
from scoring.preparation.profile import has_classes, sample_size
from scoring.preparation.source import Source

# How well a column alone predicts the test rows: 0 is chance, and 1 is without a mistake.
CERTAIN, SUSPICIOUS, NOTICEABLE = 0.995, 0.9, 0.1
IN_STEP = 0.999


@dataclass(frozen=True)
class Giveaway:
    # Completes a sentence that begins with the column.
    how: str
    # Whether it must stay out of the test file unless the organizer confirms it.
    certain: bool


def find_giveaways(source: Source, plan: Plan, division: Division) -> dict[str, Giveaway]:
    """By column name or ROW_ORDER, judged on a sample that has its share of any rare class."""
    most = sample_size(len(source.columns)) // 2
    sides = np.flatnonzero(~division.is_test), np.flatnonzero(division.is_test)
    sample = np.sort(np.concatenate([side[telling_rows(division.target.ranks[side], most)] for side in sides]))
    rows = division.rows[sample]
    judge = _Judge(Cells(take(source.columns[plan.target], rows)), division.is_test[sample])
    found = {ROW_ORDER: judge.as_order(np.arange(len(rows)))}
    for name in (name for name in source.columns if name != plan.target):
        cells = Cells(take(source.columns[name], rows))
        found[name] = judge.as_copy(cells)
        # A target may well grow with time, and that is no help beyond the training rows.
        if not found[name] and not (plan.split == "time" and name == plan.time_column):
            found[name] = judge.as_order(cells.ranks) if name == plan.id_column else judge.as_feature(cells)
    return {name: giveaway for name, giveaway in found.items() if giveaway}


class _Judge:
    def __init__(self, target: Cells, is_test: np.ndarray) -> None:
        self.target, self.is_test, self.classes = target, is_test, has_classes(target)
        self.truth = target.ranks if self.classes else _percentiles(target.ranks)
        self.bits = information(target.ranks)
        # Below this, luck is as good an explanation.
        self.luck = 4 / np.sqrt(is_test.sum())
        self.enough = information(target.ranks[is_test]) >= CONVINCING_BITS

    def as_copy(self, column: Cells) -> Giveaway | None:
        overall = likeness(column, self.target)
        exact = overall.skill == 1 and overall.rows == len(column)
        if exact or overall.is_copy or likeness(column, self.target, self.is_test).is_copy:
            return Giveaway("is a copy of the target", True)
        return None

    def as_feature(self, column: Cells) -> Giveaway | None:
        if column.is_numeric and self.bits >= CONVINCING_BITS and self._in_step(column.ranks, ~column.missing):
            return Giveaway("sorts the rows just as the target does", True)
        strength = self._strength(column.ranks) if self.enough else 0
        if strength >= CERTAIN:
            return Giveaway("predicts the target on its own, almost without a mistake", True)
        return Giveaway("predicts the target remarkably well on its own", False) if strength >= SUSPICIOUS else None

    def as_order(self, ranks: np.ndarray) -> Giveaway | None:
        """Ids and places in a file should say nothing at all, so far less is too much."""
        in_step = self.bits >= CONVINCING_BITS / 2 and self._in_step(ranks, np.ones(len(ranks), bool))
        strength = self._strength(ranks)
        if in_step or (self.enough and strength >= SUSPICIOUS):
            return Giveaway("follows the target", True)
        return Giveaway("says something about the target", False) if strength > max(NOTICEABLE, self.luck) else None

    def _in_step(self, ranks: np.ndarray, among: np.ndarray) -> bool:
        """Whether sorting by the column sorts the amounts, or brings each class together."""
        ranks, truth = ranks[among], self.truth[among]
        if information(self.target.ranks[among]) < min(self.bits, CONVINCING_BITS):
            return False
        if not self.classes:
            return abs(_correlation(_percentiles(ranks), _percentiles(self.target.ranks[among]))) >= IN_STEP
        order = np.lexsort((truth, ranks))
        changes = np.diff(truth[order]) != 0
        apart = (np.diff(ranks[order])[changes] > 0).all()
        return bool(apart and changes.sum() + 1 == len(np.unique(truth)) <= len(truth) / 4)

    def _strength(self, ranks: np.ndarray) -> float:
        """Predict each test row by the training row that is nearest in this column."""
        known = np.flatnonzero(~self.is_test)
        known = known[np.argsort(ranks[known], kind="stable")]
        sought, sorted_ranks = ranks[self.is_test], ranks[known]
        after = np.minimum(np.searchsorted(sorted_ranks, sought), len(known) - 1)
        before = np.maximum(after - 1, 0)
        nearest = np.where(np.abs(sorted_ranks[after] - sought) <= np.abs(sought - sorted_ranks[before]), after, before)
        guess, truth = self.truth[known[nearest]], self.truth[self.is_test]
        return _kappa(guess, truth) if self.classes else _correlation(guess, truth)


def _percentiles(ranks: np.ndarray) -> np.ndarray:
    counts = np.bincount(ranks)
    return (np.cumsum(counts) - counts / 2)[ranks] / len(ranks)


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0


def _kappa(guess: np.ndarray, truth: np.ndarray) -> float:
    classes = max(guess.max(), truth.max()) + 1
    chance = (np.bincount(guess, minlength=classes) * np.bincount(truth, minlength=classes)).sum() / len(truth) ** 2
    return float(((guess == truth).mean() - chance) / (1 - chance)) if chance < 1 else 0.0
