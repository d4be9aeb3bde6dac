import pytest

from scoring import InvalidMetric, InvalidSubmission, MetricFailure, Solution, check_custom_source, custom_metric
from scoring.metrics import custom

KAGGLE_STYLE = '''
import os
import pandas as pd
import kaggle_metric_utilities

class ParticipantVisibleError(Exception):
    pass

def score(solution: pd.DataFrame, submission: pd.DataFrame, row_id_column_name: str, scale: float = 1.0) -> float:
    """Scaled total error."""
    assert "PODIUM_SECRET_KEY" not in os.environ
    assert solution[row_id_column_name].equals(submission[row_id_column_name])
    del solution[row_id_column_name], submission[row_id_column_name]
    print("chatter")
    if (submission.y < 0).any():
        raise ParticipantVisibleError(f"Negative, among {len(solution)} rows.")
    return kaggle_metric_utilities.safe_call_score(lambda a, b: scale * (a - b).abs().y.sum(), solution, submission)
'''


@pytest.fixture
def kaggle_style(files):
    path = files.new()
    files.halves(custom_metric("total", KAGGLE_STYLE, False), [1, 2, 3, 4], scale="10").save(path)
    return Solution.load(path)


def test_scores_without_the_environment(files, kaggle_style, monkeypatch):
    monkeypatch.setenv("PODIUM_SECRET_KEY", "secret")
    assert files.score(kaggle_style, [4, 3.5, 0, 1], [3, 2, 1, 0]) == (5, 20)
    assert kaggle_style.metric.description == "Scaled total error."


def test_a_visible_error_on_the_public_split_refuses(files, kaggle_style):
    with pytest.raises(InvalidSubmission, match=r"^Negative, among 2 rows\.$"):
        files.score(kaggle_style, [-1, 2, 3, 4])


def test_an_error_on_the_private_split_alone_goes_to_the_organizer(files, kaggle_style):
    scores = kaggle_style.score(files.table(id=range(4), y=[1, -2, 3, 4]))
    assert (scores.public, scores.private, scores.notes) == (0, None, ())
    assert "Negative" in scores.private_error


def test_missing_numbers_are_refused_before_the_metric_runs(files, kaggle_style):
    assert files.refusal(kaggle_style, "id,y\n0,1\n1,NA\n2,3\n3,4\n").code == "missing_values"


def test_the_submission_may_have_other_columns_than_the_solution(files):
    source = "def score(a, b, c):\n    return ((b.low <= a.y) & (a.y <= b.high)).mean()"
    solution = files.halves(custom_metric("cover", source, True), [1, 2], submission_columns="low, high")
    scores = solution.score(files.table(id=[0, 1], low=[0, 0], high=[1.5, 1.5]))
    assert (scores.public, scores.private) == (1, 0)


@pytest.mark.parametrize(
    ("body", "seconds", "cause"),
    [
        ("return 1 / 0", 60, "ZeroDivisionError"),
        ("return float('nan')", 60, "nan"),
        ("return len(bytearray(8 << 30))", 60, "MemoryError"),
        ("import time; time.sleep(60)", 0.3, "more than 0.3 seconds"),
    ],
)
def test_failures_are_ours(files, monkeypatch, body, seconds, cause):
    monkeypatch.setattr(custom, "SECONDS", seconds)
    solution = files.halves(custom_metric("bad", f"def score(a, b, c):\n    {body}", True), [1, 2])
    with pytest.raises(MetricFailure, match=cause):
        files.score(solution, [1, 2])


@pytest.mark.parametrize("source", ["def score(:", "x = 1", "def score(a): pass", "return 1", "\0"])
def test_unusable_source(source):
    with pytest.raises(InvalidMetric):
        check_custom_source(source)


def test_checking_runs_nothing(tmp_path):
    check_custom_source(f"open({str(tmp_path / 'ran')!r}, 'w')\ndef score(a, b, c): return 0")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("truth", "predictions", "dtype"),
    [
        (["a", "1", "b", "2"], ["a", "1", "b", "2"], "object"),
        (["1", "007", "2", "3"], ["1", "007", "2", "3"], "object"),
        (['"1,2"', '"3,4"', "5", "6"], ['"1,2"', '"3,4"', "5", "6"], "object"),
        (["True", "False", "False", "True"], [1, 0, 0, "1.0"], "bool"),
    ],
)
def test_a_column_has_one_type_in_both_splits_and_frames(files, truth, predictions, dtype):
    source = f"def score(a, b, c):\n    assert a.y.dtype == b.y.dtype == {dtype!r}\n    return (a.y == b.y).mean()"
    assert files.score(files.halves(custom_metric("same", source, True), truth), predictions) == (1, 1)


def test_arguments_as_in_kaggles_wrappers(files):
    source = """
def score(solution, submission, row_id_column_name, weights_column_name=None, labels=None, seed=1):
    return seed * labels[0] * (solution.pop(weights_column_name) * (solution.y - submission.y)).sum()
"""
    metric = custom_metric("wrapper", source, False)
    params = metric.check_params({"weights_column_name": "w", "score_labels": "[10]"})
    solution = files.solution("id;y;w;Usage\n0;1.000,5;2;Public\n1;2;3;Private\n", metric, seed=5, **params)
    assert files.score(solution, [1000, 1]) == (10, 30)
