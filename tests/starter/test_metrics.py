"""The notebook's metric is the competition's, and each kind of task ends in a file that scores."""

import numpy as np
import pandas as pd
import pytest

import scoring
from accounts.refusals import Refusal
from competitions import solutions
from podium.starter.recipes import SCORES
from tests.starter.contests import notebook_for, public_score, publish, run, slow_except, tables

pytestmark = pytest.mark.django_db

PARAMS = {"quantile": 0.8, "power": 1.3, "beta": 0.5, "k": 2}
DATA = {"mcrmse": "several", "mean_column_auc": "flags", "quadratic_weighted_kappa": "grades"}
DATA |= dict.fromkeys(["f1", "fbeta", "precision", "recall"], "binary") | {"multiclass_log_loss": "classes"}
BY_FAMILY = {"Classification": "classes", "Probabilities": "binary", "Lists and text": "lists"}
EACH_KIND = ["rmsle", "mcrmse", "f1", "f1_macro", "quadratic_weighted_kappa", "auc", "multiclass_log_loss"]
EACH_KIND += ["mean_column_auc", "map_at_k"]


def contest(name, kind=None, weighted=False, **params):
    metric = scoring.METRICS[name]
    params = {it.name: PARAMS[it.name] for it in metric.parameters if it.name in PARAMS} | params
    train, test, solution = tables(
        kind or DATA.get(name) or BY_FAMILY.get(metric.family, "number"), ["exposure"] * weighted
    )
    options = {"weight_column": "exposure"} if weighted else {}
    return publish(
        {"train.csv": train, "test.csv": test}, solution, options, metric=name, metric_params=params
    ), solution


def assert_learns(viewer, folder):
    variables = run(viewer, folder)
    score = public_score(viewer, folder / "submission.csv")
    solutions.load(viewer.competition.solution).write_sample(folder / "constant.csv")
    constant = public_score(viewer, folder / "constant.csv")
    for own in score, variables["cv_score"]:
        assert own > constant if viewer.competition.higher_is_better else own < constant
    return variables


def test_only_free_text_has_no_notebook():
    assert scoring.METRICS.keys() - SCORES.keys() == {"word_jaccard", "levenshtein"}


@pytest.mark.parametrize("name", SCORES)
def test_the_notebooks_metric_agrees_with_the_sites(name, tmp_path):
    weighted = scoring.METRICS[name].supports_weights
    viewer, solution = contest(name, weighted=weighted)
    variables = run(viewer, tmp_path, until="about-folds")
    columns, random = variables["COLUMNS"], np.random.default_rng(3)
    # The notebook's own reading of the answers, applied to the solution's rows.
    variables["train"] = variables["tidy"](solution)
    exec("".join(next(cell for cell in notebook_for(viewer)["cells"] if cell["id"] == "model")["source"]), variables)
    truth = variables["y"].to_numpy()
    if truth.dtype == object:
        predicted = np.where(random.random(100) < 0.5, truth, random.permutation(truth))
        if DATA.get(name) is None and scoring.METRICS[name].family == "Lists and text":
            predicted = np.array([" ".join(random.choice(list("abcdef"), 3)) for _ in truth])
    elif name == "multiclass_log_loss":
        predicted = random.dirichlet(np.ones(3), 100)
    else:
        predicted = random.uniform(0.06, 0.94, truth.shape).round(1)
    pd.DataFrame(predicted, columns=columns, index=solution["id"]).to_csv(tmp_path / "guess.csv")
    weights = solution["exposure"].to_numpy()[::2] if weighted else None
    own = variables["score"](truth[::2], predicted[::2], weights)
    assert own == pytest.approx(public_score(viewer, tmp_path / "guess.csv"), rel=1e-9)


@pytest.mark.parametrize("name", slow_except(SCORES, *EACH_KIND))
def test_the_baseline_beats_a_constant(name, tmp_path):
    assert_learns(contest(name)[0], tmp_path)


@pytest.mark.parametrize(
    ("name", "kind", "params"), [("log_loss", "one_hot", {}), ("brier", "binary", {"positive": "NO"})]
)
def test_other_layouts_of_classes(name, kind, params, tmp_path):
    assert_learns(contest(name, kind, **params)[0], tmp_path)


def test_exposure_weighs_the_rows(tmp_path):
    variables = assert_learns(contest("poisson_deviance", weighted=True)[0], tmp_path)
    assert variables["weights"].tolist() == tables()[0]["exposure"].tolist()


def test_published_labels_order_grades_that_are_words(tmp_path):
    order = ["cat", "None", "007"]
    train, test, solution = tables("classes")
    viewer = publish(
        {"train.csv": train, "test.csv": test}, solution, {"labels": order}, metric="quadratic_weighted_kappa"
    )
    assert assert_learns(viewer, tmp_path)["LABELS"] == order


def test_a_custom_metric_gets_no_notebook():
    viewer, _ = contest("mae")
    viewer.competition.metric = "our_own"
    with pytest.raises(Refusal, match="this site's own"):
        notebook_for(viewer)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("name", "kind", "answer"),
    [
        ("gamma_deviance", "number", 0),
        ("rmsle", "number", -3),
        pytest.param("mape", "number", 0, marks=pytest.mark.slow),
        ("multiclass_log_loss", "classes", "cat"),
        pytest.param("accuracy", "classes", "cat", marks=pytest.mark.slow),
        pytest.param("mean_column_auc", "flags", 1, marks=pytest.mark.slow),
    ],
)
def test_one_odd_training_answer_stops_nothing(name, kind, answer, tmp_path):
    """A number on which the metric is undefined, or the only row of its class."""
    train, test, solution = tables(kind)
    train = train.assign(y=train["y"].mask(train["y"] == answer).ffill().bfill())
    train.loc[0, "y"] = answer
    viewer = publish({"train.csv": train, "test.csv": test}, solution, metric=name)
    variables = run(viewer, tmp_path)
    assert len(variables["y_train"]) == len(train) - (kind == "number")
    assert 0 < variables["cv_score"] < 1
    assert 0 < public_score(viewer, tmp_path / "submission.csv") < 3
