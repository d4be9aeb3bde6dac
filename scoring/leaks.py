"""Noticing that a file meant for competitors holds the test targets."""

import csv
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

MAX_ROWS = 200_000
MAX_LINE = 1_000_000


def find_targets(solution: Any, path: Path) -> str:
    """A sentence for the organizer if the file holds the test targets, and "" if not or if it is no table."""
    with tempfile.TemporaryDirectory() as folder:
        solution.write_csv(Path(folder, "solution.csv"))
        _, *answers = _rows(Path(folder, "solution.csv"))
    targets = {row[0]: row[1] for row in answers}
    header, *rows = _rows(path) or [[]]
    known = [row for row in rows if len(row) == len(header) and row[0] in targets]
    commonest = max(Counter(targets[row[0]] for row in known).values(), default=0)
    for position, name in enumerate(header[1:], 1):
        if commonest < len(known) and all(row[position] == targets[row[0]] for row in known):
            return f"Its column “{name}” holds the targets of {len(known):,} test rows."
    return ""


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        try:
            lines = iter(lambda: file.readline(MAX_LINE), "")
            return [row for row in islice(csv.reader(lines), MAX_ROWS) if row]
        except csv.Error:
            return []
