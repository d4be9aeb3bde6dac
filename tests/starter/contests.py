"""Seeded competitions with something to learn, and their notebooks run in this process."""

import json
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from competitions import data_files, lifecycle, solutions
from podium.starter.notebook import write_notebook
from podium.starter.task import find_task
from submissions import corrections
from tests.builders import join, make_competition, upload

TRAINING_ROWS, ROWS = 150, 250


def slow_except(names, *quick):
    return [pytest.param(name, marks=[] if name in quick else pytest.mark.slow) for name in names]


def features():
    """Returns the table, and the signal that its columns carry."""
    random = np.random.default_rng(7)
    size, colour = random.normal(size=ROWS).round(3), random.choice(["red", "blue", ""], ROWS)
    table = pd.DataFrame({"id": [f"{row:03}" for row in range(ROWS)], "size": size, "colour": colour})
    table["gappy"] = np.where(random.random(ROWS) < 0.3, np.nan, random.random(ROWS).round(3))
    table["exposure"] = random.uniform(0.2, 2, ROWS).round(3)
    return table, size + (colour == "red") + random.normal(0, 0.2, ROWS)


def answers(kind, signal):
    thirds = np.digitize(signal, [-0.1, 0.8])
    return {
        "number": {"y": np.exp(signal / 2).round(3)},
        "several": {"y": signal.round(3), "z": (-2 * signal).round(3)},
        "binary": {"y": np.where(signal > 0.3, "Yes", "No")},
        "classes": {"y": np.array(["007", "None", "cat"])[thirds]},
        "grades": {"y": np.array([2, 9, 10])[thirds]},
        "flags": {"y": (signal > 0) * 1, "z": (signal < 0.8) * 1},
        "one_hot": {name: (thirds == place) * 1 for place, name in enumerate(["y_a", "y_b", "y_c"])},
        "lists": {"y": np.array(["a b", "c", "d e f"])[thirds]},
    }[kind]


def tables(kind="number", extra=()):
    """The training table, the test table and the solution."""
    table, signal = features()
    targets = answers(kind, signal)
    whole = table.assign(**targets)
    solution = whole[TRAINING_ROWS:][["id", *targets, *extra]].assign(Usage=["Public", "Private"] * 50)
    return whole[:TRAINING_ROWS], table[TRAINING_ROWS:], solution


def publish(files, solution, options=None, **settings):
    """Returns a competitor's Viewer. Files are tables, text or bytes by name."""
    host = make_competition(solution=None, **settings)
    corrections.set_solution(host, upload(solution.to_csv(index=False)), **options or {})
    for name, content in files.items():
        data_files.add_file(host, upload(content.to_csv(index=False) if hasattr(content, "to_csv") else content, name))
    lifecycle.launch(host)
    return join(host)


def notebook_for(viewer):
    return json.loads(write_notebook(find_task(viewer), "http://testserver"))


def run(viewer, folder, until="submit"):
    """The notebook's variables before the cell `until`. Files come from storage in place of the network."""

    def download(name):
        with data_files.default_storage.open(data_files.file_for(viewer, name).key) as file:
            Path(name).write_bytes(file.read())
        return Path(name)

    variables = {"download": download}
    with chdir(folder), threadpool_limits(1):
        for cell in notebook_for(viewer)["cells"]:
            if cell["id"] == until:
                break
            if cell["cell_type"] == "code" and cell["id"] != "connect":
                exec("".join(cell["source"]), variables)
            if cell["id"] == "trees":
                variables["TREES"].update(max_iter=6, learning_rate=0.4)
    return variables


def public_score(viewer, path):
    return solutions.load(viewer.competition.solution).score(path).public
