"""What a column's text means: which cells are missing, which are numbers, and how they sort."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, distinct, matches, sort_order, take, to_arrow
from scoring.problems import Report
from scoring.values.numbers import plain_floats, read_numbers
from scoring.values.text import NOT_A_NUMBER, tidy


class Cells:
    """Works on the distinct values, and only when asked."""

    def __init__(self, cells: Column, separator: str = ",") -> None:
        self.separator = separator
        self.values, self.places = distinct(tidy(cells))

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def _plain(self) -> np.ndarray | None:
        """The usual case, which needs no pattern: in a wide table, compiling those takes most of the time."""
        return plain_floats(self.values)

    @cached_property
    def _absent(self) -> np.ndarray:
        if self._plain is not None:
            return ~np.isfinite(self._plain)
        return matches(self.values, rf"|\?|{NOT_A_NUMBER}")

    @cached_property
    def _numbers(self) -> np.ndarray:
        if self._plain is not None:
            return np.where(self._absent, np.nan, self._plain)
        numbers = np.full(len(self.values), np.nan)
        # Reading notations is slow, and plain words have none.
        if matches(self.values, r"(?i:[^a-df-z]*\d[^a-df-z]*|true|false)").any():
            present = self.values.filter(to_arrow(~self._absent))
            numbers[~self._absent] = read_numbers("", present, Report(int), separator=self.separator)
        return numbers

    @cached_property
    def is_numeric(self) -> bool:
        return bool(not self._absent.all() and np.isfinite(self._numbers[~self._absent]).all())

    @cached_property
    def missing(self) -> np.ndarray:
        """Among words, "None" is one more word."""
        if not self._absent.any() or self.is_numeric:
            return self._absent[self.places]
        return (self._absent & ~matches(self.values, "(?i:none|[-+]?inf(?:inity)?)"))[self.places]

    @cached_property
    def numbers(self) -> np.ndarray:
        """NaN stands for each cell that is no number."""
        return self._numbers[self.places]

    @cached_property
    def words(self) -> pa.Array:
        return take(pc.utf8_lower(self.values), self.places)

    @cached_property
    def ranks(self) -> np.ndarray:
        """From 0 in sorted order, equal for equal values. Missing cells come first."""
        if self.is_numeric:
            return np.unique(np.where(self._absent, -np.inf, self._numbers), return_inverse=True)[1][self.places]
        words, places = distinct(pc.utf8_lower(self.values))
        ranks = np.where(self.missing, -1, np.argsort(sort_order(words))[places][self.places])
        return np.cumsum(np.bincount(ranks + 1) > 0)[ranks + 1] - 1

    @cached_property
    def variety(self) -> int:
        """How many different values there are, missing ones aside."""
        return int(self.ranks.max(initial=-1)) + 1 - int(self.missing.any())

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and bool((self._numbers[~self._absent] % 1 == 0).all())
