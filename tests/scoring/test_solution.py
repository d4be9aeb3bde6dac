import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from scoring import InvalidSolution, Solution, compiled

HALVES = "id,y,Usage\n1,{},Public\n2,{},Public\n3,{},Private\n4,{},Private\n"


@pytest.mark.parametrize(
    ("content", "metric", "options", "code"),
    [
        (HALVES.format(0, 1, 1, 1), "auc", {}, "undefined_metric"),
        (HALVES.format(0, 1, 2, 1), "auc", {}, "undefined_metric"),
        (HALVES.format(0, 0, 0, 1), "f1", {}, "undefined_metric"),
        (HALVES.format(1, 2, 0, 1), "mape", {}, "undefined_metric"),
        (HALVES.format(1, 2, 3, 3), "r2", {}, "undefined_metric"),
        (HALVES.format(1, 2, 0, 1), "gamma_deviance", {}, "out_of_range"),
        (HALVES.format(1, 2, "", 1), "mae", {}, "empty_values"),
        (HALVES.format(1, 2, "", 1), "map_at_k", {}, "empty_values"),
        (HALVES.format(1, 2, "NA", 3), "accuracy", {}, "missing_values"),
        (HALVES.format("cat", "dog", "cat", "dog"), "auc", {}, "ambiguous_labels"),
        (HALVES.format("cat", "Cat", "dog", "eel"), "accuracy", {}, "ambiguous_labels"),
        (HALVES.format(*"abca"), "quadratic_weighted_kappa", {}, "ambiguous_labels"),
        (HALVES.format(*"abca"), "accuracy", {"labels": ["a", "b"]}, "unknown_labels"),
        (HALVES.format(1, 2, 3, 4), "mae", {"weight_column": "w"}, "missing_columns"),
        (HALVES.format(1, 2, 3, 4), "mae", {"public_share": 30}, "bad_split"),
        (HALVES.format(1, 2, 3, 4).replace("Private", "Public"), "mae", {}, "bad_split"),
        (HALVES.format(1, 2, 3, 4).replace("Private", "Secret"), "mae", {}, "bad_usage"),
        ("id,y\n1,1\n1.0,2\n", "mae", {}, "duplicate_ids"),
        ("1,5\n2,6\n3,7\n", "mae", {}, "no_header"),
        ("id,y\n1,5\n2,6\nTotal,11\n", "mae", {}, "total_row"),
        ("id,y,z\n1,5,1\n2,6,1\n", "mae", {}, "extra_columns"),
        ("id,a,b\n1,1,1\n2,0,1\n", "log_loss", {}, "not_one_hot"),
        ("id,y,w\n1,5,-1\n2,6,1\n", "mae", {"weight_column": "w"}, "out_of_range"),
        ("id,y,w\n1,5,0\n2,6,1\n", "mae", {"weight_column": "w"}, "undefined_metric"),
        ("id,y,w\n1,5,1\n2,6,1\n", "spearman", {"weight_column": "w"}, "bad_weights"),
        ("id,y,t\n1,5,01/02/2024\n2,6,02/01/2024\n", "mae", {"time_column": "t"}, "ambiguous_dates"),
    ],
)
def test_refused(files, content, metric, options, code):
    assert files.solution_refusal(content, metric, **options).code == code


@pytest.mark.parametrize(
    "content",
    [
        "key,y\n1,0.5\n2,1.5\n3,2.5\n",
        "y;key\n2,5;3.0\n0,5;1.0\n1,50;2.0\n",
        ",key,y\n0,1,0.5\n1,2,1.5\n2,3,2.5\n",
        "Answers\n\nkey,y,source,usage\n1,0.5,ask Ann,PUBLIC\n2,1.5,,private\n3,2.5,,Ignored\n",
    ],
)
def test_forms_of_one_solution_share_a_fingerprint(files, content):
    solution = files.solution(content)
    assert solution.summary()["submission_columns"] == ["key", "y"]
    assert solution.fingerprint() == files.solution("id,y\n1,.5\n2,1.5\n3,2.5\n", "rmse").fingerprint()
    assert solution.fingerprint() != files.solution("id,y\n1,1.5\n2,.5\n3,2.5\n").fingerprint()


def test_the_fingerprint_does_not_depend_on_the_metric(files):
    content = HALVES.format("TRUE", "FALSE", "TRUE", "FALSE")
    assert len({files.solution(content, metric).fingerprint() for metric in ("auc", "accuracy", "mae")}) == 1


def split(files, metric="mae", rows=slice(None), options=None, **columns):
    frame = pd.DataFrame({"id": range(len(columns["y"])), **columns})[rows]
    solution = files.solution(frame.to_csv(index=False), metric, **(options or {}))
    path = files.new()
    solution.write_csv(path)
    return solution, pd.read_csv(path).sort_values("id", ignore_index=True)


def test_a_split_is_stratified_and_seeded_and_ignores_row_order(files):
    y = [1] * 10 + [0] * 990
    _, frame = split(files, "auc", y=y)
    assert frame[frame.Usage == "Public"].y.value_counts().to_dict() == {0: 297, 1: 3}
    assert split(files, "auc", slice(None, None, -1), y=y)[1].equals(frame)
    assert not split(files, "auc", options={"seed": 2**70}, y=y)[1].equals(frame)


def test_many_small_classes_keep_the_share(files):
    assert split(files, "accuracy", y=range(200))[0].summary()["public_rows"] == 60


def test_groups_stay_together_also_when_rows_are_added(files):
    columns = {"y": range(400), "g": [f"g{row % 40}" for row in range(400)]}
    first, before = split(files, rows=slice(200), options={"group_column": "G"}, **columns)
    _, after = split(files, options={"group_column": "g", "previous": first, "seed": 9}, **columns)
    assert (before.Usage == "Public").sum() == 60
    assert after[:200].equals(before) and after.groupby("g").Usage.nunique().max() == 1


def test_a_corrected_solution_keeps_the_split_of_its_ids(files):
    first, before = split(files, y=range(100))
    _, after = split(files, options={"previous": first, "seed": 9}, y=range(1, 201))
    assert after.Usage[:100].equals(before.Usage) and (after.Usage == "Public").sum() == 60


def test_the_earliest_rows_are_public(files):
    _, frame = split(files, options={"time_column": "t"}, y=range(20), t=[f"{22 - n // 2} Jan 2024" for n in range(20)])
    assert list(frame.Usage) == ["Private"] * 14 + ["Public"] * 6


def test_the_time_column_may_be_the_id(files):
    solution = files.solution("day,y\n2024-01-03,1\n2024-01-01,2\n2024-01-02,3\n", time_column="day")
    assert [row[2] for row in solution.summary()["preview"]["rows"]] == ["Private", "Public", "Private"]


def test_summary_sample_and_export_survive_saving(files):
    content = 'id,y,w,Usage\n10,"a, b",2,Public\n9,c,0.5,Private\n100,,,Ignored\n'
    path, sample, export = files.new(), files.new(), files.new()
    files.solution(content, "accuracy", weight_column="w").save(path)
    solution = Solution.load(path)
    summary = json.loads(json.dumps(solution.summary()))
    assert [summary[key] for key in ("rows", "public_rows", "private_rows", "ignored_rows")] == [3, 1, 1, 1]
    assert (summary["labels"], summary["id_kind"], summary["split"]) == (["a, b", "c"], "integer", "given")
    assert summary["preview"]["rows"][2] == ["100", "", "", "Ignored"]
    solution.write_sample(sample)
    assert pd.read_csv(sample).to_dict("list") == {"id": [9, 10, 100], "y": ["a, b"] * 3}
    solution.write_csv(export)
    assert Solution.from_file(export, "accuracy", weight_column="w").summary() == summary


def test_another_format_version_is_refused(files, solution, monkeypatch):
    path = files.new()
    solution.save(path)
    monkeypatch.setattr(compiled, "FORMAT_VERSION", 0)
    with pytest.raises(InvalidSolution, match="format"):
        Solution.load(path)


def test_threads_share_a_solution(files):
    solution = files.halves("mae", range(500), [f"r{row}" for row in range(500)])
    orders = [np.random.default_rng(shift).permutation(500) for shift in range(8)]
    paths = [files.table(id=[f"r{row}" for row in order], y=order + shift) for shift, order in enumerate(orders)]
    with ThreadPoolExecutor(8) as pool:
        assert [scores.private for scores in pool.map(solution.score, paths)] == list(range(8))


LEAN = """
import sys, scoring
solution, submission, parquet, output = sys.argv[1:]
for metric in "auc", "f1_macro", "rmse", "map_at_k", "levenshtein":
    scoring.Solution.from_file(solution, metric).save(output)
    loaded = scoring.Solution.load(output)
    loaded.score(submission), loaded.score(parquet), loaded.summary(), loaded.fingerprint()
    loaded.write_sample(output + "s"), loaded.write_csv(output + "c")
    try:
        loaded.score(solution + "x")
    except scoring.InvalidSubmission:
        pass
print(sorted({"pandas", "sklearn", "scipy", "django"} & set(sys.modules)))
"""


def test_scoring_imports_no_heavy_library(files):
    solution = files.write("id,y\n" + "".join(f"2024-01-0{day},{day % 2}\n" for day in range(1, 7)))
    Path(f"{solution}x").write_text("id,y\nx,\n")
    submission = files.write("id;y\n" + "".join(f"{day}.1.2024;1.0\n\n" for day in range(6, 0, -1)))
    parquet = files.write(pd.read_csv(solution).to_parquet())
    command = [sys.executable, "-c", LEAN, solution, submission, parquet, files.new()]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert (run.stdout, run.stderr) == ("[]\n", "")
