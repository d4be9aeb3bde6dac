"""Finds the separator and the header row in the start of a text file."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa

from scoring.errors import InvalidFile, not_text
from scoring.files.sheet import Limits, locate
from scoring.values.text import NOT_A_NUMBER

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "vertical bars", " ": "spaces"}
SEARCHED_ROWS = 50
HEAD_BYTES = 4 << 20
_NUMBER = re.compile(r"[-+]?[\d.,]*\d(e[-+]?\d+)?", re.IGNORECASE)

# The default of 128 KB would end a table's start at its first long text.
csv.field_size_limit(max(csv.field_size_limit(), HEAD_BYTES))


@dataclass(frozen=True)
class Header:
    names: list[str]
    separator: str
    rows_above: int
    # Where the data begins, in bytes, and its first rows.
    offset: int
    rows: list[list[str]]
    has_title: bool
    # Whether spaces follow the separators, as part of no cell.
    padded: bool


class _Start:
    """The first records of a text under one separator."""

    def __init__(self, text: str, separator: str, most: int) -> None:
        self.text, self.separator = text, separator
        self.records: list[list[str]] = []
        self.ends: list[int] = []
        stream = io.StringIO(text, newline="")
        for record in islice(csv.reader(stream, delimiter=separator, skipinitialspace=True), most):
            self.records.append(record)
            self.ends.append(stream.tell())

    def agreement(self) -> int:
        """How many records share the commonest width above one."""
        return max(Counter(len(record) for record in self.records if len(record) > 1).values(), default=0)

    def header_at(self, index: int) -> Header:
        names = [name.strip() for name in self.records[index]]
        rows = [record for record in self.records[index + 1 :] if _filled(record)]
        widths = {len(row) for row in rows[:3]}
        if len(widths) == 1 and (width := widths.pop()) != len(names):
            if width > len(names) and not any(_filled(row[len(names) :]) for row in rows[:3]):
                names += [""] * (width - len(names))
            elif width < len(names) and not any(names[width:]):
                names = names[:width]
            elif width == len(names) + 1 and self._has_row_names(index, rows[0]):
                names = ["", *names]
        offset = len(self.text[: self.ends[index]].encode(errors="surrogateescape"))
        names = [name.encode(errors="surrogateescape").decode(errors="replace") for name in names]
        has_title = any(map(_filled, self.records[:index]))
        return Header(names, self.separator, index, offset, rows, has_title, self._is_padded(index))

    def _is_padded(self, index: int) -> bool:
        below = self.text[self.ends[index] : self.ends[-1]]
        if self.separator == " " or f"{self.separator} " not in below:
            return False
        records = csv.reader(io.StringIO(below, newline=""), delimiter=self.separator)
        cells = [cell for record in records for cell in record[1:] if cell]
        return bool(cells) and (all(cell[0] == " " for cell in cells) or any(re.match(' +"', cell) for cell in cells))

    def _has_row_names(self, index: int, row: list[str]) -> bool:
        """R's write.table starts each row with a quoted number, which has no place in the header."""
        return row[0].isdigit() and self.text.startswith(f'"{row[0]}"', self.ends[index])


def find_header(data: pa.Buffer, wanted: tuple[str, ...], rows: int = SEARCHED_ROWS) -> Header:
    """The first row that names all the wanted columns or, failing that, the row that looks most like a header."""
    if wanted and (header := _named_header(_head(data, 4), wanted, 4)):
        return header
    text = _head(data, rows)
    return (wanted and _named_header(text, wanted, rows)) or _likely_header(text, rows)


def _head(data: pa.Buffer, lines: int) -> str:
    size = 512
    while True:
        head = data[:size].to_pybytes()
        if size >= len(data):
            break
        # A line break within quotes ends no row.
        unquoted = b"".join(head.split(b'"')[::2])
        if size >= HEAD_BYTES or max(unquoted.count(b"\n"), unquoted.count(b"\r")) > lines:
            head = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1]
            if not head:
                raise InvalidFile(f"The file's first line is longer than {HEAD_BYTES >> 20} MB.", "too_large")
            break
        size = min(size * 4, HEAD_BYTES)
    # Byte for byte, so that offsets hold. The parser checks the encoding of the columns that are used.
    return head.decode(errors="surrogateescape")


def _named_header(text: str, wanted: tuple[str, ...], most: int) -> Header | None:
    for separator in SEPARATORS:
        start = _Start(text, separator, most)
        for index, record in enumerate(start.records):
            if len(wanted) <= len(record) <= 2 * Limits.columns and all(
                locate([name.strip() for name in record], wanted)
            ):
                # A short look must leave rows below the header, to show how wide they are.
                return start.header_at(index) if index == 0 or most > 4 else None
    return None


def _likely_header(text: str, most: int) -> Header:
    # On a tie the comma loses, since it also stands inside numbers and prose.
    start = max((_Start(text, separator, most) for separator in "\t;|,"), key=_Start.agreement)
    if not start.agreement():
        start = _Start(text, ",", most)
    filled = [index for index, record in enumerate(start.records) if _filled(record)]
    if not filled:
        raise InvalidFile("The file is empty.", "empty_file")
    if re.search(r"[\x00-\x08]", text[: start.ends[filled[0]]]):
        raise not_text()
    if re.match(r'\s*(\{\s*"|\[\s*[\[{]|<[!?a-zA-Z]|%PDF)', text):
        raise InvalidFile("The file is JSON, HTML or PDF, not a table. Save it as CSV.", "unsupported_form")
    return start.header_at(_header_index(start.records, filled))


def _header_index(records: list[list[str]], filled: list[int]) -> int:
    width = Counter(len(records[index]) for index in reversed(filled)).most_common(1)[0][0]
    used = max(_filled(records[index]) for index in filled if len(records[index]) == width)

    def is_title(record: list[str]) -> bool:
        lone_cell = used > 1 and _filled(record) == 1 and (used > 2 or bool(record[0].strip()))
        return lone_cell or _filled(record) * 2 < used or (len(record) < used - 1) or record[0].startswith("sep=")

    def heads_a_table(index: int) -> bool:
        """Whether this is a row of names, and the rows above it are no part of the table below it."""
        record = records[index]
        if _filled(record) < used or any(is_number(cell) or re.fullmatch(NOT_A_NUMBER, cell) for cell in record):
            return False
        above = [records[row] for row in candidates if row < index]
        below = [records[row] for row in candidates if row > index]
        if not _filled(records[index - 1]) and all(len(row) < width for row in above):
            return bool(below)
        return len(below) > 1 and any(
            _all_numbers(below, column) and not _all_numbers(above[1:], column) for column in range(width)
        )

    candidates = [index for index in filled if not is_title(records[index])] or filled
    first = candidates[0]
    for index in candidates[1:10]:
        # Below export details and a blank row, or below a row of group names.
        below_groups = index == first + 1 and _filled(records[first][1:]) < used - 1
        if (below_groups or not _filled(records[index - 1])) and heads_a_table(index):
            return index
    return first


def _all_numbers(records: list[list[str]], column: int) -> bool:
    return bool(records) and all(column < len(record) and is_number(record[column]) for record in records)


def _filled(record: list[str]) -> int:
    return sum(1 for cell in record if cell.strip())


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))
