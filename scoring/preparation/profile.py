"""What each column of a table looks like, judged on a sample of its rows."""

from dataclasses import dataclass

import numpy as np

from scoring.buffers import Column, matches, take
from scoring.preparation.cells import Cells
from scoring.preparation.times import looks_like_dates

MOST_NUMERIC_CLASSES = 20
EXAMPLES = 3
EXAMPLE_LENGTH = 40


@dataclass(frozen=True)
class ColumnFacts:
    name: str
    # One of "number", "number and text", "date", "category", "text" and "empty".
    kind: str
    examples: list[str]
    missing_share: float
    # How many different values the sample has, and whether each row has its own.
    variety: int
    unique: bool
    # Whether it holds whole numbers and nothing else.
    whole: bool


def sample_size(columns: int) -> int:
    return min(20_000, 2_000_000 // columns)


def describe(name: str, sample: Column) -> ColumnFacts:
    cells = Cells(sample)
    present = np.flatnonzero(~cells.missing)
    if not len(present):
        kind = "empty"
    elif cells.is_numeric:
        kind = "number"
    elif looks_like_dates(take(sample, present[:200])):
        kind = "date"
    elif has_spoilt_amounts(cells):
        kind = "number and text"
    else:
        kind = "category" if cells.variety <= len(present) / 2 else "text"
    shown = take(cells.values, np.unique(cells.places[present])[:EXAMPLES]).to_pylist()
    examples = [text[:EXAMPLE_LENGTH] + "…" * (len(text) > EXAMPLE_LENGTH) for text in shown]
    unique = len(cells.values) == len(present) == len(cells)
    return ColumnFacts(name, kind, examples, float(cells.missing.mean()), cells.variety, unique, cells.is_whole)


def has_spoilt_amounts(cells: Cells) -> bool:
    """Amounts with a currency, a unit or a stray word, which must not pass for classes."""
    if cells.is_numeric or cells.variety <= MOST_NUMERIC_CLASSES:
        return False
    return bool(matches(cells.values, r"-?(?:[$€£¥]|[A-Z]{3} )? ?-?\d[\d.,' ]*(?: ?[%$€£¥]| \D{1,4})?").mean() > 0.8)


def has_classes(target: Cells) -> bool:
    """As opposed to amounts."""
    few = target.variety <= min(MOST_NUMERIC_CLASSES, len(target) // 5)
    return not target.is_numeric or target.variety <= 2 or (target.is_whole and few)
