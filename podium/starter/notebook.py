"""Filling the templates in cells/ for one task.

In a template, a line `# %% NAME` starts a code cell and `# %% NAME [markdown]` a text cell. `$name` marks a gap.
"""

import json
import re
from collections.abc import Iterator
from importlib.resources import files
from string import Template
from textwrap import indent
from typing import Any

from django.urls import reverse

from podium.starter.pairing import shared_columns
from podium.starter.quoting import code_span, literal, prose
from podium.starter.recipes import SCORES
from podium.starter.tables import Table, reading_of
from podium.starter.task import Task
from scoring.targets.classes import NEGATIVE_POSITIVE
from scoring.values.labels import label_key

CONTENT_TYPE = "application/x-ipynb+json"
TEXT_CELL: dict[str, Any] = {"cell_type": "markdown"}
CODE_CELL: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def write_notebook(task: Task, site: str) -> bytes:
    """`site` is the address under which the reader reaches Podium."""
    site = site.rstrip("/")
    in_code, in_text = _code_gaps(task, site), _text_gaps(task) | {"account": site + reverse("account")}
    cells = [cell for name in task.recipe.templates for cell in _cells(name, in_code, in_text)]
    notebook = {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _cells(template: str, in_code: dict[str, str], in_text: dict[str, str]) -> Iterator[dict[str, Any]]:
    text = files("podium.starter").joinpath("cells", f"{template}.txt").read_text(encoding="utf-8")
    # Cut before filling, so that nothing in a gap can start a cell.
    for part in re.split(r"^# %% ", text, flags=re.MULTILINE)[1:]:
        marker, _, body = part.partition("\n")
        name, _, is_text = marker.partition(" ")
        source = Template(body).substitute(in_text if is_text else in_code).strip()
        yield {
            "id": name,
            **(TEXT_CELL if is_text else CODE_CELL),
            "metadata": {},
            "source": source.splitlines(keepends=True),
        }


def _tables(task: Task) -> list[Table]:
    pair = task.pair
    return [pair.train, pair.test, *([] if pair.answers.table is pair.train else [pair.answers.table])]


def _spellings(task: Task, table: Table) -> dict[str, str]:
    """The name under which the notebook knows a column, where the table spells it otherwise."""
    names = {} if table is task.pair.test else shared_columns(table, task.pair.test)
    names[table.find(task.id_column) or task.id_column] = task.id_column
    return {theirs: ours for theirs, ours in names.items() if theirs != ours}


def _weight(task: Task) -> str | None:
    for table in task.pair.train, task.pair.answers.table:
        if task.weight_column and (found := table.find(task.weight_column)):
            return _spellings(task, table).get(found, found)
    return None


def _load(task: Task) -> str:
    lines = []
    for variable, table in zip(("train", "test", "answers"), _tables(task), strict=False):
        lines.append(f"{variable} = tidy({reading_of(table.file.key).code(f'download({literal(table.file.name)})')})")
        if spellings := _spellings(task, table):
            lines.append(f"{variable} = {variable}.rename(columns={literal(spellings)})")
        if variable == "answers":
            lines.append('train = train.merge(answers, on=ID, suffixes=(" in train", ""))')
    return "\n".join(lines)


def _code_gaps(task: Task, site: str) -> dict[str, str]:
    recipe, answers = task.recipe, task.pair.answers
    readings = [reading_of(table.file.key) for table in _tables(task)]
    positive = recipe.params.get("positive")
    values = {
        "site": site,
        "slug": task.competition.slug,
        "id": task.id_column,
        "targets": [_spellings(task, answers.table).get(name, name) for name in answers.columns],
        "columns": recipe.columns,
        "weight": _weight(task),
        "labels": task.labels,
        "positive": [label_key(positive)] if positive else list(dict.fromkeys(yes for _, yes in NEGATIVE_POSITIVE)),
        "decimal_comma": any(reading.decimal_comma for reading in readings),
    }
    imports = sorted({line for reading in readings for line in reading.imports})
    params = {name: literal(value) for name, value in recipe.params.items()}
    return {name: literal(value) for name, value in values.items()} | {
        "load": "\n".join([*imports, "", _load(task)]).strip(),
        "score": indent(Template(SCORES[recipe.metric.name]).substitute(params), "    "),
        "model": recipe.model,
        "transformed": ", TransformedTargetRegressor" * ("Transformed" in recipe.model),
        "trees": "HistGradientBoosting" + ("Regressor" if "Regressor" in recipe.model else "Classifier"),
        "splitter": recipe.splitter,
        "scorable": recipe.scorable,
        "list_length": params.get("k", "max(1, round(y.str.split().str.len().mean()))"),
        "empty_lists": '.replace("", np.nan)' * ("k" in params),
    }


def _text_gaps(task: Task) -> dict[str, str]:
    metric, pair = task.recipe.metric, task.pair
    packages = sorted({reading_of(table.file.key).package for table in _tables(task)})
    targets = [code_span(name) for name in pair.answers.columns]
    return {
        "title": prose(task.competition.title),
        "packages": " ".join(["pandas", "scikit-learn", "requests", *filter(None, packages)]),
        "train": code_span(pair.train.file.name),
        "test": code_span(pair.test.file.name),
        "answers": code_span(pair.answers.table.file.name),
        "targets": ", ".join(targets[:5]) + f" and {len(targets) - 5} more" * (len(targets) > 5),
        "metric": metric.title,
        "description": metric.description,
        "formula": f"$${metric.formula}$$",
        "better": "Higher" if metric.higher_is_better else "Lower",
        "weights": _about_weights(task),
    }


def _about_weights(task: Task) -> str:
    if not task.weight_column:
        return "Every row counts the same, here as on the leaderboard."
    name = code_span(task.weight_column)
    if _weight(task) is None:
        return f"The leaderboard weighs rows by {name}. The training data lacks it, so here every row counts the same."
    return f"Rows are weighed by {name}, here as on the leaderboard."
