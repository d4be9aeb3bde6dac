"""Collects what is wrong with a file, so that one refusal names all of it."""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np

from scoring.buffers import Column
from scoring.errors import InvalidFile

EXAMPLES = 3
MOST_SENTENCES = 12


def quote(value: object) -> str:
    text = str(value)
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text[:60])
    return f'"{shown}…"' if len(text) > 60 else f'"{shown}"'


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Iterable[str], total: int, most: int = EXAMPLES) -> str:
    return ", ".join(islice(items, most)) + (f" and {total - most:,} more" if total > most else "")


def quote_all(values: list[str], most: int = 8) -> str:
    return some(map(quote, values), len(values), most)


class Report:
    """The problems and notes of one file. `row_number` gives a data row's number as a spreadsheet shows it."""

    def __init__(self, row_number: Callable[[int], int], notes: Iterable[str] = ()) -> None:
        self.row_number = row_number
        self.notes = list(notes)
        self.problems: list[tuple[str, str]] = []

    def note(self, sentence: str) -> None:
        if sentence not in self.notes and len(self.notes) < MOST_SENTENCES:
            self.notes.append(sentence)

    def add(self, code: str, sentence: str) -> None:
        self.problems.append((code, sentence))

    def cells(self, code: str, name: str, bad: np.ndarray, what: str, cells: Column | None, fix: str = "") -> None:
        """Report the cells marked in `bad`, if any. `what` follows "3 values", as in "below 0"."""
        if not bad.any():
            return
        rows = np.flatnonzero(bad)
        examples = (
            ("" if cells is None else f"{quote(cells[int(row)].as_py())} in ") + f"row {self.row_number(int(row))}"
            for row in rows
        )
        sentence = f"Column {quote(name)} has {count(len(rows), 'row')} {what}: {some(examples, len(rows))}. {fix}"
        self.add(code, sentence.strip())

    def refuse_if_any(self) -> None:
        if not self.problems:
            return
        sentences = [sentence for _, sentence in self.problems[:MOST_SENTENCES]]
        if len(self.problems) > MOST_SENTENCES:
            sentences.append(f"And {count(len(self.problems) - MOST_SENTENCES, 'more problem')}.")
        raise InvalidFile("\n".join(sentences), self.problems[0][0])
