"""Writing the training file, the test file and the solution."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from scoring.buffers import Column, take, texts, to_arrow
from scoring.export import write_table
from scoring.files.sheet import is_unnamed, name_key
from scoring.preparation.preparing import Preparation
from scoring.split import PRIVATE, PUBLIC, USAGES


@dataclass(frozen=True)
class Written:
    train: Path
    test: Path
    solution: Path
    # The target's name in the files.
    target: str
    # What `Solution.from_file` needs besides the metric.
    options: dict[str, Any]


def write_files(preparation: Preparation, folder: Path) -> Written:
    source, plan, division = preparation.source, preparation.plan, preparation.division
    taken = {name_key(name) for name in (*source.columns, "Usage")}

    def free_name(stem: str) -> str:
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(name for name in names if name_key(name) not in taken)
        taken.add(name_key(name))
        return name

    def published(name: str, otherwise: str) -> str:
        """A solution cannot have a nameless column, or a second one called Usage."""
        return free_name(otherwise) if is_unnamed(name) or name == "Usage" else name

    id_name, target_name = published(plan.id_column, "id"), published(plan.target, "target")
    order = _order(preparation)
    train, test = order[~division.is_test[order]], order[division.is_test[order]]

    def cells(name: str, part: np.ndarray) -> Column:
        return take(source.columns[name], division.rows[part])

    def ids(part: np.ndarray, first: int) -> Column:
        keeps_ids = plan.id_column and not plan.replace_ids
        return cells(plan.id_column, part) if keeps_ids else _as_text(np.arange(len(part)) + first)

    def features(part: np.ndarray) -> dict[str, Column]:
        return {name: cells(name, part) for name in preparation.features}

    test_ids = {id_name: ids(test, len(train) + 1)}
    solution = test_ids | {target_name: cells(plan.target, test)}
    options: dict[str, Any] = {"id_column": id_name, "labels": preparation.labels or None}
    # As numbers, since the test rows alone may not show whether their dates are day first.
    for role, ranks in ("group", division.groups), ("time", division.times):
        if ranks is not None:
            options[f"{role}_column"] = name = free_name(f"{role}_number")
            solution[name] = _as_text(ranks[test] + 1)
    solution["Usage"] = take(texts(USAGES), np.where(division.is_public[test], PUBLIC, PRIVATE))
    return Written(
        _write(
            folder / "train.csv", {id_name: ids(train, 1), **features(train), target_name: cells(plan.target, train)}
        ),
        _write(folder / "test.csv", test_ids | features(test)),
        _write(folder / "solution.csv", solution),
        target_name,
        options,
    )


def _order(preparation: Preparation) -> np.ndarray:
    plan, division = preparation.plan, preparation.division
    if not plan.shuffle:
        return np.arange(len(division.rows))
    order = np.random.default_rng([preparation.seed, 1]).permutation(len(division.rows))
    shown = [*preparation.features, *([] if plan.replace_ids else [plan.id_column])]
    # A series is easier to read in order, and its published times tell that order anyway.
    if division.times is not None and plan.time_column in shown:
        return order[np.argsort(division.times[order], kind="stable")]
    return order


def _as_text(numbers: np.ndarray) -> Column:
    return to_arrow(numbers.astype(np.int64)).cast(pa.string())


def _write(path: Path, columns: dict[str, Column]) -> Path:
    write_table(path, list(columns), list(columns.values()))
    return path
