"""Dealing a table's rows into training, public and private ones."""

from dataclasses import dataclass

import numpy as np

from scoring.buffers import distinct, is_empty, take
from scoring.preparation.cells import Cells
from scoring.preparation.plan import InvalidPlan, Plan
from scoring.preparation.profile import has_classes
from scoring.preparation.source import Source
from scoring.preparation.times import time_ranks
from scoring.problems import Report, count, quote
from scoring.split import PUBLIC, UNDECIDED, generate_split

MOST_BANDS = 10


@dataclass(frozen=True)
class Division:
    """Every array runs over the labelled rows, and `rows` gives their places in the table."""

    rows: np.ndarray
    target: Cells
    is_test: np.ndarray
    is_public: np.ndarray
    # Each is None unless a split goes by it.
    groups: np.ndarray | None
    times: np.ndarray | None

    @property
    def is_private(self) -> np.ndarray:
        return self.is_test & ~self.is_public

    def sizes(self) -> dict[str, int]:
        parts = {"train": ~self.is_test, "public": self.is_public, "private": self.is_private}
        return {name: int(part.sum()) for name, part in parts.items()}


def divide(source: Source, plan: Plan, rows: np.ndarray, target: Cells, random: np.random.Generator) -> Division:
    groups = _groups(source, plan, rows) if "group" in plan.splits else None
    times = _times(source, plan, rows) if "time" in plan.splits else None
    strata = _strata(target)

    def first_part(among: np.ndarray, split: str, share: float, choice: str) -> np.ndarray:
        """The earlier rows, where the split is by time."""
        dealt = generate_split(
            np.full(len(among), UNDECIDED, np.int8),
            np.arange(len(among)),
            share,
            int(random.integers(2**63)),
            strata[among] if split == "stratified" or (split == "group" and has_classes(target)) else None,
            groups[among] if split == "group" and groups is not None else None,
            times[among] if split == "time" and times is not None else None,
        )
        chosen = np.zeros(len(rows), bool)
        chosen[among[dealt == PUBLIC]] = True
        if chosen.sum() in (0, len(among)):
            raise _one_sided(plan, split, choice, len(among))
        return chosen

    is_test = ~first_part(np.arange(len(rows)), plan.split, 1 - plan.test_share, "test_share")
    is_public = first_part(np.flatnonzero(is_test), plan.splits[1], plan.public_share, "public_share")
    return Division(rows, target, is_test, is_public, groups, times)


def refuse_problems(report: Report, choice: str) -> None:
    if report.problems:
        raise InvalidPlan(choice, "\n".join(sentence for _, sentence in report.problems))


def _strata(target: Cells) -> np.ndarray:
    """The classes, or bands of amounts with about as many rows each."""
    if has_classes(target):
        return target.ranks
    counts = np.bincount(target.ranks)
    bands = max(1, min(MOST_BANDS, len(target) // 20))
    return ((np.cumsum(counts) - counts) * bands // len(target))[target.ranks]


def _groups(source: Source, plan: Plan, rows: np.ndarray) -> np.ndarray:
    """When in doubt two spellings are one group: joining two groups is harmless, and parting one is a leak."""
    cells = Cells(take(source.columns[plan.group_column], rows))
    report = source.report(rows)
    report.cells("empty_values", plan.group_column, is_empty(cells.words), "with no group", None)
    refuse_problems(report, "group_column")
    exact = cells.is_numeric and np.nanmax(np.abs(cells.numbers)) < 2**53
    return cells.ranks if exact else distinct(cells.words)[1]


def _times(source: Source, plan: Plan, rows: np.ndarray) -> np.ndarray:
    report = source.report(rows)
    ranks = time_ranks(plan.time_column, take(source.columns[plan.time_column], rows), report, plan.date_order)
    undecided = [code for code, _ in report.problems] == ["ambiguous_dates"]
    refuse_problems(report, "date_order" if undecided else "time_column")
    return ranks


def _one_sided(plan: Plan, split: str, choice: str, rows: int) -> InvalidPlan:
    parts = "training and test rows" if choice == "test_share" else "public and private rows"
    cause = f"{count(rows, 'row')} cannot be dealt into {parts}"
    if split in ("group", "time"):
        name = quote(plan.group_column if split == "group" else plan.time_column)
        return InvalidPlan(choice, f"{cause}: {name} has too few different values there. Change a share or the split.")
    return InvalidPlan(choice, f"{cause} in these shares.")
