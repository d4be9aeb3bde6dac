"""What the reader is asked for, and what it gives back."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from scoring.buffers import Column
from scoring.errors import InvalidFile, not_text
from scoring.problems import quote, quote_all

MAX_UPLOAD_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 2000 << 20


@dataclass(frozen=True)
class Limits:
    unpacked_bytes: int = MAX_UNPACKED_BYTES
    rows: int = 50_000_000
    columns: int = 20_000

    def too_large(self) -> InvalidFile:
        message = f"The file holds more than {self.unpacked_bytes >> 20:,} MB of data, which is the limit here."
        return InvalidFile(f"{message} Keep only the rows and columns that are asked for.", "too_large")

    def check_bytes(self, size: int) -> None:
        if size > self.unpacked_bytes:
            raise self.too_large()

    def check_rows(self, rows: int) -> None:
        if rows > self.rows:
            raise InvalidFile(f"The file has {rows:,} rows, and the limit here is {self.rows:,}.", "too_many_rows")

    def check_columns(self, columns: int) -> None:
        if columns > self.columns:
            message = f"The file has {columns:,} columns, and the limit here is {self.columns:,}."
            raise InvalidFile(message, "too_many_columns")


@dataclass(frozen=True)
class Request:
    """The columns to read, or all if none is named. Those in `numbers` may come back as float64 instead of text."""

    columns: tuple[str, ...] = ()
    numbers: frozenset[str] = frozenset()
    limits: Limits = Limits()


@dataclass
class Sheet:
    """Columns of text without nulls (or of floats, where requested), less the blank rows."""

    names: list[str]
    columns: list[Column]
    notes: list[str] = field(default_factory=list)
    separator: str = ","
    first_row: int = 2
    # Set only when rows were skipped, so that the numbers no longer count up from `first_row`.
    row_numbers: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.columns[0])

    def row_number(self, index: int) -> int:
        return self.first_row + index if self.row_numbers is None else int(self.row_numbers[index])


def name_key(name: str) -> str:
    """A column name without its letter case, spaces, underscores and R's dots between words. A class 1.0 is 1."""
    key = re.sub(r"[\s_\ufeff]+|(?<=[^\W\d])\.(?=[^\W\d])", "", unicodedata.normalize("NFKC", name)).casefold()
    return key.removesuffix(".0") if key[:-2].lstrip("-").isdigit() else key


def is_unnamed(name: str) -> bool:
    return not name or bool(re.fullmatch(r"Unnamed: \d+|__index_level_\d+__", name))


@lru_cache(maxsize=64)
def _keys(names: tuple[str, ...]) -> list[str | None]:
    """None for names that only their exact spelling tells apart."""
    keys = [name_key(name) for name in names]
    times = Counter(keys)
    return [key if times[key] == 1 else None for key in keys]


def locate(header: list[str], wanted: tuple[str, ...]) -> list[list[int]]:
    """For each wanted name, the places in the header that could be it. An exact spelling beats a loose one."""
    exact: dict[str, list[int]] = {}
    loose: dict[str | None, list[int]] = {}
    taken = set(wanted)
    for place, name in enumerate(header):
        if name in taken:
            exact.setdefault(name, []).append(place)
        else:
            loose.setdefault(name_key(name), []).append(place)
    return [exact.get(name) or loose.get(key, []) for name, key in zip(wanted, _keys(wanted), strict=True)]


def select(header: list[str], request: Request, notes: list[str]) -> list[int]:
    """The places of the requested columns. Refuses a header that lacks or repeats one."""
    request.limits.check_columns(len(header))
    if not request.columns:
        return list(range(len(header)))
    found = dict(zip(request.columns, locate(header, request.columns), strict=True))
    if missing := [name for name, places in found.items() if not places]:
        if any("\ufffd" in name for name in header) and not "".join(missing).isascii():
            raise not_text()
        fix = f"Start the file with a header row that names {quote_all(list(request.columns))}."
        if missing == [request.columns[0]] and is_unnamed(header[0]):
            fix = f"If the unnamed first column holds the ids, name it {quote(missing[0])}."
        lacks = f"The file has no column{'s' * (len(missing) > 1)} {quote_all(missing)}"
        raise InvalidFile(f"{lacks}: its header reads {quote_all(header)}. {fix}", "missing_columns")
    if repeated := [name for name, places in found.items() if len(places) > 1]:
        raise InvalidFile(f"The header has {quote_all(repeated)} more than once. Keep one.", "duplicate_columns")
    chosen = [places[0] for places in found.values()]
    if renamed := [header[place] for name, place in zip(found, chosen, strict=True) if header[place] != name]:
        notes.append(f"Matched the header's {quote_all(renamed)} regardless of letter case and spacing.")
    others = sorted(set(range(len(header))) - set(chosen))
    if others and others[0] == 0 and is_unnamed(header[0]):
        notes.append("Ignored the unnamed first column, which looks like a row index.")
    if extra := [header[place] for place in others if not is_unnamed(header[place])]:
        notes.append(f"Ignored the extra column{'s' * (len(extra) > 1)} {quote_all(extra)}.")
    return chosen
