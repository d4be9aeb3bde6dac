"""Finding the training table and the test table among a competition's files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from accounts.refusals import Refusal
from podium.starter.tables import Table
from scoring.files.sheet import locate
from scoring.problems import quote, quote_all
from scoring.targets.classes import is_missing
from scoring.values.labels import label_key

MOST_CANDIDATES = 10


@dataclass(frozen=True)
class Answers:
    table: Table
    columns: list[str]
    # Where one column of labels stands for a submission's several columns: the label of each.
    labels: list[str] | None = None


@dataclass(frozen=True)
class Pair:
    train: Table
    test: Table
    # In the training table, or in a table of their own that shares its ids.
    answers: Answers


def no_notebook(reason: str) -> Refusal:
    return Refusal("no_notebook", f"There is no starter notebook for this competition: {reason}")


def find_pair(tables: list[Table], id_column: str, columns: list[str], per_class: bool) -> Pair:
    tables = [table for table in tables if len(table.columns) > 1]
    if len(tables) < 2:
        forms = "CSV, TSV, Parquet or Excel; an archive of several files is not looked into"
        raise no_notebook(f"it needs a training table and a test table, each a file of its own ({forms}).")
    test = _find_test(tables, id_column, columns)
    others = [table for table in tables if _stem(table) != _stem(test) or _answered(table, columns)]
    others = [table for table in others if table is not test]
    others.sort(key=lambda table: (-_called(table, "train", "test"), not _is_csv(table), -table.file.size))
    trains = [table for table in others if set(shared_columns(table, test).values()) - {test.find(id_column)}]
    trains = trains[:MOST_CANDIDATES]
    for train, answers in _with_answers(trains, others, test, id_column, columns, per_class):
        ours = {train.find(id_column), *answers.columns}
        if shared_columns(train, test).keys() - ours:
            return Pair(train, test, answers)
    wanted = f"the answers ({quote_all(columns)}) beside columns that {quote(test.file.name)} has too"
    raise no_notebook(f"no published table has {wanted}, so there is nothing to learn from.")


def shared_columns(table: Table, test: Table) -> dict[str, str]:
    """The test table's spelling of each column that both have."""
    names = tuple(dict.fromkeys(test.columns))
    return {table.header[at[0]]: name for name, at in zip(names, locate(table.header, names), strict=True) if at}


def _find_test(tables: list[Table], id_column: str, columns: list[str]) -> Table:
    def likelihood(table: Table) -> tuple[int, bool]:
        return _called(table, "test", "train"), not _answered(table, columns)

    fitting = [table for table in tables if table.find(id_column) and likelihood(table) > (0, False)]
    fitting = [table for table in fitting if set(table.columns) - set(map(table.find, [id_column, *columns]))]
    if not fitting:
        raise no_notebook(f"no published table looks like the test rows, with {quote(id_column)} and further columns.")
    best = max(map(likelihood, fitting))
    likeliest = [table for table in fitting if likelihood(table) == best]
    likeliest = [table for table in likeliest if _stem(table) == "test"] or likeliest
    if len(set(map(_stem, likeliest))) > 1:
        names = quote_all([table.file.name for table in likeliest])
        raise no_notebook(f'any of {names} could hold the test rows. A file called "test" would be taken.')
    return max(likeliest, key=_is_csv)


def _with_answers(
    trains: list[Table], others: list[Table], test: Table, id_column: str, columns: list[str], per_class: bool
) -> Iterator[tuple[Table, Answers]]:
    """Training tables with their answers, from the surest find to the least sure."""
    for train in trains:
        if answers := _answers_in(train, test, columns, per_class):
            yield train, answers
    apart = (_answers_in(table, test, columns, per_class) for table in others if table.find(id_column))
    if answers := next(filter(None, apart), None):
        yield from ((train, answers) for train in trains if train.find(id_column) and train is not answers.table)
    # A submission's column is often called "prediction", whatever the training table calls the answer.
    for train in trains:
        extra = _only_in(train, test)
        if len(extra) == len(columns) == 1:
            yield train, Answers(train, extra)


def _answers_in(table: Table, test: Table, columns: list[str], per_class: bool) -> Answers | None:
    if found := _answered(table, columns):
        return Answers(table, found)
    for name in _only_in(table, test) if per_class else ():
        seen = set(map(label_key, table.cells(name)))
        for labels in columns, [column.removeprefix(f"{name}_") for column in columns]:
            keys = set(map(label_key, labels))
            if seen & keys and all(map(is_missing, seen - keys)):
                return Answers(table, [name], labels)
    return None


def _answered(table: Table, columns: list[str]) -> list[str]:
    """The table's names for the columns, if it has them all and they are not mere placeholders."""
    found = [table.header[places[0]] for places in locate(table.header, tuple(columns)) if places]
    if len(found) < len(columns):
        return []
    filled = any(cell != "?" and not is_missing(cell) for name in found for cell in table.cells(name))
    return found if filled or _called(table, "train", "test") > 0 else []


def _only_in(table: Table, test: Table) -> list[str]:
    shared = shared_columns(table, test)
    return [name for name in table.columns if name not in shared]


def _called(table: Table, word: str, opposite: str) -> int:
    """Whole words or their beginnings: "latest" is no test."""
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", table.file.name).lower()
    return bool(re.search(f"(?<![a-z]){word}", words)) - bool(re.search(f"(?<![a-z]){opposite}", words))


def _stem(table: Table) -> str:
    return re.sub(r"(\.[a-z]+)+$", "", table.file.name.lower())


def _is_csv(table: Table) -> bool:
    return table.file.name.lower().endswith(".csv")
