"""Made-up tables, and the short way from one to its files."""

import csv
import io
from types import SimpleNamespace

import numpy as np

from scoring import METRICS, Solution
from scoring.preparation.plan import suggest
from scoring.preparation.preparing import prepare
from scoring.preparation.source import Source
from scoring.preparation.writing import write_files


def as_csv(columns, delimiter=","):
    text = io.StringIO()
    rows = zip(*columns.values(), strict=True)
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([list(columns), *rows])
    return text.getvalue()


def from_csv(text):
    header, *rows = csv.reader(io.StringIO(text, newline=""))
    return {name: [row[place] for row in rows] for place, name in enumerate(header)}


def customers(rows=400, seed=1):
    """An honest table: `age` says a little about `churn`, and nothing else says anything."""
    random = np.random.default_rng(seed)
    age = random.integers(18, 80, rows)
    return {
        "id": np.arange(1, rows + 1),
        "age": age,
        "plan": random.choice(["basic", "plus", "family"], rows),
        "spend": random.gamma(2, 30, rows).round(2),
        "churn": (random.random(rows) < age / 200).astype(int),
    }


def prepared(folder, table, seed=7, **choices):
    path = folder / "table.csv"
    path.write_text(table if isinstance(table, str) else as_csv(table))
    source = Source.from_file(path)
    plan = suggest(source, **choices)
    return prepare(source, plan, METRICS[plan.metric], seed)


def made(folder, table, **choices):
    preparation = prepared(folder, table, **choices)
    plan, written = preparation.plan, write_files(preparation, folder)
    files = {name: from_csv(getattr(written, name).read_bytes().decode()) for name in ("train", "test", "solution")}
    compiled = Solution.from_file(written.solution, plan.metric, **written.options, **plan.metric_params)
    return SimpleNamespace(**files, compiled=compiled, plan=plan, findings=preparation.findings, written=written)


def messages(outcome, level):
    return " ".join(finding.message for finding in outcome.findings if finding.level == level)
