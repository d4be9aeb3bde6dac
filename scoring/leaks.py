"""Noticing that a file meant for competitors holds the test targets."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, distinct, positions, take, texts, to_arrow, whole
from scoring.export import as_text
from scoring.files.reader import FilePath
from scoring.files.sheet import Sheet, locate, name_key
from scoring.preparation.cells import Cells
from scoring.preparation.excerpts import Excerpt, Excerpts
from scoring.preparation.likeness import likeness, spread, telling_rows
from scoring.problems import count, quote
from scoring.solution import Solution
from scoring.split import IGNORED, USAGES
from scoring.values.dates import read_moments
from scoring.values.ids import Ids
from scoring.values.text import tidy

MOST_ID_COLUMNS = 4
# Beyond these, a target is compared only with the column of its own name.
TARGETS_SOUGHT_EVERYWHERE = 3
GLANCE_ROWS = 200
COMPARED_ROWS = 100_000
# Enough where every test row matches exactly.
FEW_BITS = 8
FEWEST_AMOUNTS = 25


@dataclass(frozen=True)
class Pairing:
    """One way in which the rows of a file may be the rows of the solution."""

    file_rows: np.ndarray
    test_rows: np.ndarray
    by_id: bool
    # Whether two files could match this way just by both being sorted by class, or cycling through the classes.
    loose: bool = False

    def only(self, chosen: np.ndarray) -> "Pairing":
        return Pairing(self.file_rows[chosen], self.test_rows[chosen], self.by_id, self.loose)


def find_targets(solution: Solution, path: FilePath) -> str:
    """A sentence for the organizer if the file holds the test targets, and "" if not or if it is no table."""
    for excerpt in Excerpts((solution.spec.id_column, *solution.spec.target_columns)).of_file(Path(path)):
        if len(excerpt.sheet) and (finding := _search(solution, excerpt)):
            return f"In {quote(excerpt.member)}, column {finding}." if excerpt.member else f"Column {finding}."
    return ""


def _search(solution: Solution, excerpt: Excerpt) -> str:
    sheet = excerpt.sheet
    pairings = [*_by_id(solution.ids, sheet), *_by_order(solution.ids, excerpt)]
    pairings = [pairing.only(solution.usage[pairing.test_rows] != IGNORED) for pairing in pairings]
    pairings = [pairing for pairing in pairings if len(pairing.test_rows)]
    scored = int((solution.usage != IGNORED).sum())
    for place, name in enumerate(solution.spec.target_columns):
        named = locate(sheet.names, (name,))[0]
        columns = dict.fromkeys([*named, *range(len(sheet.names) * (place < TARGETS_SOUGHT_EVERYWHERE))])
        if not columns:
            continue
        target = whole(as_text(solution.targets[name]))
        for pairing in pairings:
            if (column := _copy_of(target, sheet, list(columns), named, pairing, scored)) is not None:
                how = "" if pairing.by_id else ", in row order"
                return f"{quote(sheet.names[column])} holds the targets of test rows{how}"
        if excerpt.complete and (column := _holder_of(target, sheet, list(columns))) is not None:
            return f"{quote(sheet.names[column])} holds the targets of all {count(len(target), 'test row')}"
    return _split_in(solution, sheet, pairings)


def _by_id(ids: Ids, sheet: Sheet) -> Iterator[Pairing]:
    """Through the id column, or any early column that could be it under another name."""
    glance = spread(len(sheet), GLANCE_ROWS)
    unique = (
        place
        for place, column in enumerate(sheet.columns[:100])
        if len(distinct(take(column, glance))[0]) > 0.9 * len(glance)
    )
    likely = sorted(unique, key=lambda place: not name_key(sheet.names[place]).endswith("id"))
    for place in list(dict.fromkeys([*locate(sheet.names, (ids.name,))[0], *likely]))[:MOST_ID_COLUMNS]:
        text = tidy(sheet.columns[place])
        found = positions(text, ids.text)
        if (found < 0).all() and ids.kind == "integer":
            found = positions(pc.replace_substring_regex(text, r"[.,]0*$", ""), ids.text)
        elif (found < 0).all() and ids.kind == "date":
            found = positions(to_arrow(read_moments(text).values).cast(pa.string()), ids.keys)
        rows = np.flatnonzero(found >= 0)
        yield Pairing(rows, found[rows], by_id=True)
        # Training rows and test rows in one table, each numbered from the start.
        last = len(rows) - 1 - np.unique(found[rows][::-1], return_index=True)[1]
        if len(last) < len(rows):
            yield Pairing(rows[last], found[rows[last]], by_id=True)


def _by_order(ids: Ids, excerpt: Excerpt) -> Iterator[Pairing]:
    """The test rows as the file's first or last, in the solution's order or in that of the ids."""
    rows, tests = len(excerpt.sheet), len(ids.text)
    named_ids = bool(locate(excerpt.sheet.names, (ids.name,))[0])
    as_given = np.arange(tests)
    for order in [as_given] if np.array_equal(ids.order, as_given) else [as_given, ids.order]:
        # Without a header, the first row was taken for one.
        if excerpt.complete and rows in (tests, tests - 1):
            yield Pairing(np.arange(rows), order[tests - rows :], by_id=False, loose=named_ids)
            continue
        shared = min(excerpt.leading_rows, tests)
        yield Pairing(np.arange(shared), order[:shared], by_id=False, loose=True)
        shared = min(rows if excerpt.complete else GLANCE_ROWS, rows, tests)
        yield Pairing(np.arange(rows - shared, rows), order[tests - shared :], by_id=False, loose=True)


def _copy_of(
    target: pa.Array, sheet: Sheet, columns: list[int], named: list[int], pairing: Pairing, scored: int
) -> int | None:
    covers_all = len(pairing.test_rows) >= scored and not pairing.loose
    classes = distinct(take(target, pairing.test_rows))[1]
    if not classes.any() or (pairing.loose and _is_patterned(classes[:COMPARED_ROWS])):
        return None
    glance, closely = (pairing.only(telling_rows(classes, most)) for most in (GLANCE_ROWS, COMPARED_ROWS))
    glanced_at = Cells(take(target, glance.test_rows))

    def cells(place: int, part: Pairing) -> Cells:
        return Cells(take(sheet.columns[place], part.file_rows), sheet.separator)

    for place in columns:
        if place not in named and likeness(cells(place, glance), glanced_at).skill < 0.8:
            continue
        found = likeness(cells(place, closely), Cells(take(target, closely.test_rows)))
        exact = covers_all and found.skill == 1 and found.rows == len(closely.test_rows)
        if found.is_copy or (exact and (place in named or found.bits >= FEW_BITS)):
            return place
    return None


def _is_patterned(classes: np.ndarray) -> bool:
    """Sorted or cycling classes compress better than the same ones shuffled."""
    if classes.max() > len(classes) / 2:
        return False
    given = classes.astype(np.uint8)
    shuffled = np.random.default_rng(0).permutation(given)
    return len(zlib.compress(given.tobytes())) < 0.85 * len(zlib.compress(shuffled.tobytes()))


def _holder_of(target: pa.Array, sheet: Sheet, columns: list[int]) -> int | None:
    """Amounts are known in any order and among any other rows, as in a table whose ids were since replaced."""
    truth = Cells(target)
    if not truth.is_numeric or truth.variety < FEWEST_AMOUNTS:
        return None
    amounts, needed = np.unique(truth.numbers[~truth.missing], return_counts=True)
    for place in columns:
        start = Cells(sheet.columns[place][:20], sheet.separator).numbers
        if len(sheet) < needed.sum() or not ((start >= amounts[0]) & (start <= amounts[-1])).any():
            continue
        numbers = np.sort(Cells(sheet.columns[place], sheet.separator).numbers)
        spare = np.searchsorted(numbers, amounts, "right") - np.searchsorted(numbers, amounts) - needed
        # Other rows from the same source would lack some amounts about as often as they have none to spare.
        if spare.min() >= 0 and (spare == 0).sum() >= FEWEST_AMOUNTS and not _is_a_scale(numbers):
            return place
    return None


def _is_a_scale(numbers: np.ndarray) -> bool:
    """Row numbers hold every whole amount exactly once."""
    steps = np.diff(np.unique(numbers[np.isfinite(numbers)]))
    return bool(np.isclose(steps, steps.min()).mean() > 0.9)


def _split_in(solution: Solution, sheet: Sheet, pairings: list[Pairing]) -> str:
    """Which rows are public is as secret as their targets."""
    for place in locate(sheet.names, ("Usage",))[0]:
        for pairing in pairings:
            usage: Column = pc.utf8_lower(tidy(take(sheet.columns[place], pairing.file_rows)))
            stated = positions(usage, texts(name.lower() for name in USAGES))
            if pairing.by_id and np.array_equal(stated, solution.usage[pairing.test_rows]):
                return f"{quote(sheet.names[place])} tells which test rows are public and which are private"
    return ""
