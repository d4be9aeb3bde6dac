"""Decides which column of a solution file plays which part."""

from dataclasses import dataclass

from scoring.buffers import distinct, matches
from scoring.errors import InvalidFile
from scoring.files.header import is_number
from scoring.files.reader import no_header
from scoring.files.sheet import Sheet, is_unnamed, locate, name_key
from scoring.problems import Report, quote, quote_all


@dataclass(frozen=True)
class Roles:
    id: str
    targets: list[str]
    usage: str | None
    weight: str | None
    group: str | None
    time: str | None


def assign_roles(sheet: Sheet, asked: dict[str, str | None], report: Report) -> Roles:
    """`asked` holds the organizer's names for the id, weight, group and time columns."""
    named = {role: _find(sheet, name, role) if name else None for role, name in asked.items()}
    usage = _find(sheet, "Usage", "usage") if locate(sheet.names, ("Usage",))[0] else None
    free = [name for name in sheet.names if name not in (usage, named["weight"])]
    others = [name for name in free if name not in named.values()]
    if len(others) > 1 and is_unnamed(others[0]) and (named["id"] or (len(others) > 2 and _is_id(sheet, others[1]))):
        report.note("Ignored the unnamed first column, which looks like a row index.")
        free.remove(others.pop(0))
    # The time or the group column may well be the id too.
    id_column = named["id"] or _likely_id(sheet, others if len(others) > 1 else free, report)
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


def _has_fractions(sheet: Sheet, name: str) -> bool:
    cells = sheet.columns[sheet.names.index(name)][:1000]
    return bool(matches(cells, r"\s*-?\d*[.,]\d*[1-9]\d*\s*").any() and matches(cells, r"[-\d.,eE+\s]*").all())


def _is_id(sheet: Sheet, name: str) -> bool:
    return len(distinct(sheet.columns[sheet.names.index(name)])[0]) == len(sheet) and not _has_fractions(sheet, name)


def _likely_id(sheet: Sheet, names: list[str], report: Report) -> str:
    """The column called id; else the first, unless it is nothing like an id and exactly one other column is."""
    if named := [name for name in names if name_key(name) == "id"]:
        return named[0]
    if len(names) < 2:
        return "".join(names)
    first = names[0]
    if is_number(first):
        raise no_header(sheet.names)
    measurements = _has_fractions(sheet, first)
    start = sheet.columns[sheet.names.index(first)][:1000]
    if measurements or 1 < len(distinct(start)[0]) <= len(start) // 3:
        others = [name for name in names[1:] if _is_id(sheet, name)]
        if len(others) == 1:
            report.note(f"Took the ids from column {quote(others[0])}, since {quote(first)} does not identify rows.")
            return others[0]
    if measurements:
        cause = f"The first column, {quote(first)}, should hold the ids, but it looks like measurements."
        raise InvalidFile(f"{cause} Put the id column first, or name it as the id column.", "ambiguous_columns")
    return first
