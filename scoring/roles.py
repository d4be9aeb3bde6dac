"""Decides which column of a solution file plays which part."""

from dataclasses import dataclass

from scoring.buffers import Column, distinct, matches
from scoring.errors import InvalidFile
from scoring.files.header import is_number
from scoring.files.reader import no_header
from scoring.files.sheet import Sheet, is_unnamed, locate, name_key
from scoring.problems import Report, quote, quote_all
from scoring.values.dates import read_moments


@dataclass(frozen=True)
class Roles:
    id: str
    targets: list[str]
    usage: str | None
    weight: str | None
    group: str | None
    time: str | None


def assign_roles(sheet: Sheet, asked: dict[str, str | None], numeric: bool, report: Report) -> Roles:
    """`asked` has the names given for the id, weight, group and time columns. A `numeric` target is no date."""
    named = {role: _find(sheet, name, role) if name else None for role, name in asked.items()}
    usage = (
        _find(sheet, "Usage", "usage") if locate(sheet.names, ("Usage",))[0] else _split_column(sheet, named, report)
    )
    free = [name for name in sheet.names if name not in (usage, named["weight"])]
    others = [name for name in free if name not in named.values()]
    if len(others) > 1 and is_unnamed(others[0]) and (named["id"] or (len(others) > 2 and _is_id(sheet, others[1]))):
        report.note("Ignored the unnamed first column, which looks like a row index.")
        free.remove(others.pop(0))
    # The time or the group column may well be the id too.
    id_column = named["id"] or _likely_id(sheet, others if len(others) > 1 else free, numeric, report)
    targets = [name for name in others if name != id_column]
    if not targets:
        message = f"A solution needs an id column and a target column, but the file has {quote_all(sheet.names)}."
        raise InvalidFile(message, "missing_columns")
    if any(map(is_unnamed, [id_column, *targets])):
        raise InvalidFile("A column has values but no name. Name it in the header, or remove it.", "missing_columns")
    return Roles(id_column, targets, usage, named["weight"], named["group"], named["time"])


def _find(sheet: Sheet, name: str, role: str) -> str:
    places = locate(sheet.names, (name.strip(),))[0]
    if len(places) != 1:
        cause = f"The file has {'more than one' if places else 'no'} column {quote(name)} to use as the {role} column"
        code = "duplicate_columns" if places else "missing_columns"
        raise InvalidFile(f"{cause}: its header reads {quote_all(sheet.names)}.", code)
    return sheet.names[places[0]]


def _split_column(sheet: Sheet, named: dict[str, str | None], report: Report) -> str | None:
    """A last column of Public and Private under another name, if an id and a target stand before it."""
    names = [name for name in sheet.names if name == named["id"] or name not in named.values()]
    if len([name for name in names if not is_unnamed(name)]) < 3:
        return None
    words = distinct(_cells(sheet, names[-1]))[0]
    if len(words) < 2 or not matches(words, r"(?i:\s*(?:public|private|ignored)\s*)").all():
        return None
    report.note(f"Took column {quote(names[-1])} as Usage.")
    return names[-1]


def _cells(sheet: Sheet, name: str) -> Column:
    return sheet.columns[sheet.names.index(name)]


def _has_fractions(sheet: Sheet, name: str) -> bool:
    cells = _cells(sheet, name)[:1000]
    return bool(matches(cells, r"\s*-?\d*[.,]\d*[1-9]\d*\s*").any() and matches(cells, r"[-\d.,eE+\s]*").all())


def _is_id(sheet: Sheet, name: str) -> bool:
    return len(distinct(_cells(sheet, name))[0]) == len(sheet) and not _has_fractions(sheet, name)


def _names_a_class(sheet: Sheet, name: str, first: str) -> bool:
    """As in "Image,Id", where Id tells which animal each picture shows."""
    repeats = len(distinct(_cells(sheet, name))[0]) < 0.9 * len(sheet)
    return repeats and not is_number(_cells(sheet, first)[0].as_py()) and _is_id(sheet, first)


def _likely_id(sheet: Sheet, names: list[str], numeric: bool, report: Report) -> str:
    """The column called id; else the first, unless it is nothing like an id and exactly one other column is."""
    named = next((name for name in names if name_key(name) == "id"), None)
    if named and (named == names[0] or not _names_a_class(sheet, named, names[0])):
        return named
    if len(names) < 2:
        return "".join(names)
    first = names[0]
    if is_number(first):
        raise no_header(sheet.names)
    measurements = _has_fractions(sheet, first)
    start = _cells(sheet, first)[:1000]
    before_dates = numeric and len(names) == 2 and read_moments(_cells(sheet, names[1])[:1]).valid.all()
    if measurements or before_dates or 1 < len(distinct(start)[0]) <= len(start) // 3:
        others = [name for name in names[1:] if _is_id(sheet, name)]
        if len(others) == 1:
            report.note(f"Took the ids from column {quote(others[0])}, since {quote(first)} does not identify rows.")
            return others[0]
    if measurements:
        cause = f"The first column, {quote(first)}, should hold the ids, but it looks like measurements."
        raise InvalidFile(f"{cause} Put the id column first, or name it as the id column.", "ambiguous_columns")
    return first
