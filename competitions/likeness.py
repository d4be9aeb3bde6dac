"""Comparing two solutions row by row: whether they hold the same labels, and whether they split them alike."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from competitions import solutions
from competitions.models import SolutionVersion
from competitions.storage import scratch_path
from scoring.split import IGNORED


def resembles(one: SolutionVersion, other: SolutionVersion) -> bool:
    """Whether one is a correction of the other rather than another task: Cohen's kappa of a target is above a half.

    Plain agreement would not do, as unrelated tasks share ids such as 1, 2, 3 and labels that are mostly 0.
    """
    if one.fingerprint == other.fingerprint:
        return True
    rows, other_rows = _common_rows(one, other)
    targets = _targets(one).take(rows).columns, _targets(other).take(other_rows).columns
    return len(rows) > 0 and any(_agree_beyond_chance(*pair) for pair in zip(*targets, strict=False))


def rows_moved(one: SolutionVersion, other: SolutionVersion) -> int:
    """How many ids are public in one and private in the other."""
    rows, other_rows = _common_rows(one, other)
    here, there = solutions.load(one).usage[rows], solutions.load(other).usage[other_rows]
    return int(((here != there) & (here != IGNORED) & (there != IGNORED)).sum())


def write_without_split(version: SolutionVersion, path: Path) -> None:
    table = _as_text(version)
    csv.write_csv(table.remove_column(table.num_columns - 1), path)


def _common_rows(one: SolutionVersion, other: SolutionVersion) -> tuple[np.ndarray, np.ndarray]:
    found = pc.index_in(solutions.load(one).ids.keys, value_set=solutions.load(other).ids.keys)
    positions = found.fill_null(-1).to_numpy()
    return np.flatnonzero(positions >= 0), positions[positions >= 0]


def _agree_beyond_chance(one: pa.ChunkedArray, other: pa.ChunkedArray) -> bool:
    both = pa.chunked_array(one.chunks + other.chunks).combine_chunks().dictionary_encode()
    here, there = both.indices.to_numpy().reshape(2, -1)
    shares = (np.bincount(codes, minlength=len(both.dictionary)) / len(codes) for codes in (here, there))
    return bool((here == there).mean() > (1 + np.dot(*shares)) / 2)


def _targets(version: SolutionVersion) -> pa.Table:
    return _as_text(version).select(range(1, 1 + len(version.summary["target_columns"])))


def _as_text(version: SolutionVersion) -> pa.Table:
    """The id, the targets, any other columns, and last the split."""
    solution = solutions.load(version)
    as_text = csv.ConvertOptions(column_types=dict.fromkeys(solution.summary()["preview"]["header"], pa.string()))
    with scratch_path() as path:
        solution.write_csv(path)
        return csv.read_csv(path, parse_options=csv.ParseOptions(newlines_in_values=True), convert_options=as_text)
