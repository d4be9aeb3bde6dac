"""Columns of dates and times, as microseconds since 1970."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.buffers import Column, distinct, is_empty, matches, to_numpy, whole

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(_MONTHS.split(), 1) for spelling in (name, name[:3], name[:4])
}
_PART = r"\d{1,4}|[a-z]{3,9}"
_DATE = rf"(?P<a>{_PART})(?P<mark>[-/. ]) ?(?P<b>{_PART})(?:[-/. ]|[,.] )(?P<c>\d{{1,4}})"
_TIME = (
    r"(?P<hour>\d{1,2}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d{1,6})0{0,3})?)?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>z|utc|[-+]\d\d(?::?\d\d)?)?"
)
_MOMENT = rf"{_DATE}(?:(?:t| +|, ){_TIME})?"


@dataclass(frozen=True)
class Moments:
    values: np.ndarray
    valid: np.ndarray
    # The rows whose day and month could be swapped, when no other row settles which is which.
    ambiguous: np.ndarray
    has_offset: bool
    lacks_zone: bool

    def comparable_with(self, other: "Moments") -> bool:
        """A time without a zone says nothing about one with an offset from UTC."""
        return not (self.has_offset and other.lacks_zone) and not (self.lacks_zone and other.has_offset)


def read_moments(cells: Column) -> Moments:
    text = whole(pc.utf8_lower(pc.utf8_trim_whitespace(cells)))
    if matches(text[:1], _TIME).all():
        text = pc.replace_substring_regex(text, r"^(\d+:)", r"1970-01-01 \1")
    found = pc.extract_regex(text, f"^{_MOMENT}$")
    parts = {found.type.field(index).name: found.field(index) for index in range(found.type.num_fields)}
    days, valid, ambiguous = _days(parts, to_numpy(found.is_valid()))
    hour = _integers(parts["hour"])
    twelve_hours = ~is_empty(parts["half"])
    valid &= hour <= np.where(twelve_hours, 12, 23)
    hour = np.where(twelve_hours, hour % 12 + 12 * matches(parts["half"], "pm"), hour)
    zones, zone = distinct(parts["zone"])
    offset = np.array([_offset_minutes(name or "") for name in zones.to_pylist()], np.int64)[zone]
    seconds = ((days * 24 + hour) * 60 + _integers(parts["minute"]) - offset) * 60 + _integers(parts["second"])
    values = seconds * 1_000_000 + _integers(pc.utf8_rpad(parts["fraction"], 6, "0"))
    return Moments(values, valid, ambiguous, bool(offset[valid].any()), bool(is_empty(parts["zone"])[valid].any()))


def _integers(part: pa.Array) -> np.ndarray:
    """Digits as their number, a month's name as the month's, and anything else as zero."""
    values, codes = distinct(part)
    numbers = [int(text) if text.isdigit() else _MONTH_NUMBERS.get(text, 0) for text in values.to_pylist()]
    return np.array(numbers, np.int64)[codes]


def _offset_minutes(zone: str) -> int:
    digits = zone.replace(":", "")[1:]
    return int(zone[0] + "1") * (int(digits[:2]) * 60 + int(digits[2:] or 0)) if digits.isdigit() else 0


def _days(parts: dict[str, pa.Array], matched: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    a, b, c = (_integers(parts[name]) for name in "abc")
    year_first = a >= 1000
    named_first, named_second = matches(parts["a"], "[a-z]+"), matches(parts["b"], "[a-z]+")
    # Nobody writes the month first with dots.
    open_order = matched & ~(year_first | named_first | named_second | matches(parts["mark"], r"\."))
    year = np.where(year_first, a, c)

    def reading(month_first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        month, day = np.where(month_first, a, b), np.where(year_first, c, np.where(month_first, b, a))
        start = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
        date = start.astype("datetime64[D]") + (day - 1)
        real = matched & (year >= 1000) & (month >= 1) & (month <= 12) & (date.astype("datetime64[M]") == start)
        return date.astype(np.int64), real

    days, valid = reading(named_first)
    ambiguous = np.zeros(len(days), bool)
    if open_order.any():
        other_days, other_valid = reading(named_first | open_order)
        if other_valid.sum() > valid.sum():
            days, valid = other_days, other_valid
        elif other_valid.sum() == valid.sum():
            ambiguous = valid & other_valid & (days != other_days)
    return days, valid, ambiguous
