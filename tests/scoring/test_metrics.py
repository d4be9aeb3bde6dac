"""Each metric through real files, against scikit-learn, SciPy or its definition."""

import math
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from scoring import METRICS, InvalidMetric, InvalidSubmission, Solution
from scoring.metrics.base import Case, ClassCounts, RowSums
from scoring.metrics.ranks import ascending

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ROWS = 60


def real(random):
    scale = 10.0 ** random.integers(-6, 9)
    return (
        random.integers(1, 9, ROWS) * random.choice([-1, 1], ROWS) * scale,
        random.normal(0, 4, ROWS).round() * scale,
    )


def positive(random):
    return random.gamma(2, 50, ROWS).round() + 1, random.lognormal(3, 3, ROWS)


def counts(random):
    return random.poisson(1, ROWS), random.gamma(1, 1, ROWS).round(1) + 1e-9


def classes(random):
    return random.choice([1, 2, 5, 10], ROWS), random.choice([1, 2, 3, 10, 11], ROWS)


def flags(random):
    return random.integers(0, 2, ROWS), random.integers(0, 2, ROWS)


def chances(random):
    return random.integers(0, 2, ROWS), random.random(ROWS).round(random.choice([1, 17]))


def ranking(random):
    extremes = random.choice([-1e300, -1, -5e-324, -0.0, 0.0, 5e-324, 1, 1 + 2e-16, 1e300], ROWS)
    options = [extremes, -random.integers(1, 5, ROWS), random.normal(size=ROWS), random.random(ROWS).round(1)]
    return random.integers(0, 2, ROWS), options[random.integers(4)]


def smape(y, p, sample_weight):
    return np.average(2 * abs(y - p) / (abs(y) + abs(p)), weights=sample_weight)


def pearson(y, p, sample_weight):
    if sample_weight is None:
        return stats.pearsonr(y, p).statistic
    covariance = np.cov(y, p, aweights=sample_weight)
    return covariance[0, 1] / math.sqrt(covariance[0, 0] * covariance[1, 1])


def gini(y, p, sample_weight):
    """From the area under the Lorenz curve, with a straight line through each tie."""
    w = np.ones(len(y)) if sample_weight is None else sample_weight

    def area(order):
        steps = [np.zeros(len(y), bool), *(order >= value for value in sorted(set(order), reverse=True))]
        return np.trapezoid([(w * y)[s].sum() / (w * y).sum() for s in steps], [w[s].sum() / w.sum() for s in steps])

    return (area(p) - 0.5) / (area(y) - 0.5)


CASES = [
    ("rmse", {}, real, sk.root_mean_squared_error),
    ("mse", {}, real, sk.mean_squared_error),
    ("mae", {}, real, sk.mean_absolute_error),
    ("median_absolute_error", {}, real, sk.median_absolute_error),
    ("rmsle", {}, positive, sk.root_mean_squared_log_error),
    ("mape", {}, real, sk.mean_absolute_percentage_error),
    ("smape", {}, real, smape),
    ("r2", {}, real, sk.r2_score),
    ("pearson", {}, real, pearson),
    ("spearman", {}, real, lambda y, p, sample_weight: stats.spearmanr(y, p).statistic),
    ("pinball", {"quantile": 0.9}, real, partial(sk.mean_pinball_loss, alpha=0.9)),
    ("mcrmse", {}, real, sk.root_mean_squared_error),
    ("gini", {}, counts, gini),
    ("gini", {}, ranking, lambda y, p, sample_weight: 2 * sk.roc_auc_score(y, p, sample_weight=sample_weight) - 1),
    ("poisson_deviance", {}, counts, sk.mean_poisson_deviance),
    ("gamma_deviance", {}, positive, sk.mean_gamma_deviance),
    *(
        ("tweedie_deviance", {"power": power}, data, partial(sk.mean_tweedie_deviance, power=power))
        for power, data in [(0, real), (1, counts), (1.6, counts), (2, positive), (3, positive)]
    ),
    ("accuracy", {}, classes, sk.accuracy_score),
    ("balanced_accuracy", {}, classes, sk.balanced_accuracy_score),
    *(
        (name + suffix, params, classes if suffix else flags, partial(score, average=suffix[1:] or "binary", **params))
        for name, params, score in [
            ("f1", {}, sk.f1_score),
            ("fbeta", {"beta": 0.5}, sk.fbeta_score),
            ("precision", {}, sk.precision_score),
            ("recall", {}, sk.recall_score),
        ]
        for suffix in ("", "_macro", "_micro", "_weighted")
    ),
    ("f1", {"positive": "0"}, flags, partial(sk.f1_score, pos_label=0)),
    ("mcc", {}, classes, sk.matthews_corrcoef),
    ("cohen_kappa", {}, classes, sk.cohen_kappa_score),
    ("quadratic_weighted_kappa", {}, classes, partial(sk.cohen_kappa_score, weights="quadratic")),
    ("auc", {}, ranking, sk.roc_auc_score),
    ("mean_column_auc", {}, ranking, sk.roc_auc_score),
    ("average_precision", {}, ranking, sk.average_precision_score),
    ("brier", {}, chances, sk.brier_score_loss),
    ("log_loss", {}, chances, sk.log_loss),
]


def approx(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize(("name", "params", "make", "reference"), CASES, ids=[case[0] for case in CASES])
def test_agrees_with_the_reference_in_any_row_order(files, name, params, make, reference):
    for seed in range(8):
        random = np.random.default_rng(seed)
        truth, predicted = make(random)
        weighted = seed % 2 and METRICS[name].supports_weights
        weights = random.choice([0.25, 1, 2, 100], ROWS) if weighted else None
        columns = {"id": range(ROWS), "y": truth, "Usage": ["Public", "Private"] * (ROWS // 2)}
        path = files.table(**columns, **({"w": weights} if weighted else {}))
        solution = Solution.from_file(path, name, weight_column="w" if weighted else None, **params)
        expected = [
            reference(truth[rows], predicted[rows], sample_weight=weights[rows] if weighted else None)
            for rows in (slice(0, None, 2), slice(1, None, 2))
        ]
        scores = files.score(solution, predicted)
        assert scores == approx(expected)
        order = random.permutation(ROWS)
        assert files.score(solution, predicted[order], list(order)) == scores


@pytest.mark.parametrize("name", ["log_loss", "multiclass_log_loss"])
@pytest.mark.parametrize("one_hot", [False, True])
def test_multiclass_log_loss_rescales_each_row(files, name, one_hot):
    random = np.random.default_rng(1)
    truth, weights = random.choice(list("abc"), ROWS), random.random(ROWS)
    given = random.dirichlet([1, 1, 1], ROWS)
    given[:4] = [1, 0, 0]
    targets = {label: (truth == label).astype(int) for label in "cab"} if one_hot else {"y": truth}
    path = files.table(id=range(ROWS), **targets, w=weights, Usage=["Public", "Private"] * (ROWS // 2))
    submission = files.table(b=given[:, 1] / 2, id=range(ROWS), C=given[:, 2] / 2, a=given[:, 0] / 2)
    scores = Solution.from_file(path, name, weight_column="w").score(submission)
    assert scores.public == approx(sk.log_loss(truth[::2], given[::2], sample_weight=weights[::2]))


@pytest.mark.parametrize(
    ("name", "reference"), [("mcrmse", sk.root_mean_squared_error), ("mean_column_auc", sk.roc_auc_score)]
)
def test_column_wise_metrics(files, name, reference):
    random = np.random.default_rng(2)
    truth, given = random.integers(0, 2, (ROWS, 2)), random.random((ROWS, 2))
    path = files.table(id=range(ROWS), a=truth[:, 0], b=truth[:, 1], Usage=["Public", "Private"] * (ROWS // 2))
    scores = Solution.from_file(path, name).score(files.table(id=range(ROWS), b=given[:, 1], a=given[:, 0]))
    assert scores.private == approx(reference(truth[1::2], given[1::2]))


def test_kappa_takes_the_order_of_grades_from_the_list(files):
    grades = ["low", "unused", "mid", "high"]
    truth, given = ["low", "low", "mid", "mid", "high", "high"], ["mid", "low", "mid", "high", "low", "high"]
    solution = files.halves("quadratic_weighted_kappa", truth, labels=grades)
    expected = sk.cohen_kappa_score(truth[1::2], given[1::2], labels=grades, weights="quadratic")
    assert files.score(solution, given)[1] == approx(expected)


@pytest.mark.parametrize(
    ("name", "params", "truth", "given", "expected"),
    [
        ("map_at_k", {"k": 3}, "a b", "x a b", (1 / 2 + 2 / 3) / 2),
        ("map_at_k", {"k": 3}, "a b", "a a x b", 1 / 2),
        ("map_at_k", {"k": 2}, "1 2 3", "3.0  1.0", 1),
        ("ndcg_at_k", {"k": 3}, "a b", "x b a", sk.ndcg_score([[0, 1, 1]], [[3, 2, 1]], k=3)),
        ("multilabel_f1", {}, "a b c", "c c d", 2 / 5),
        ("word_jaccard", {}, "A fine day", "a DAY out out", 2 / 4),
        ("levenshtein", {}, "kitten café", "sitting cafe\u0301", 3),
    ],
)
def test_worked_examples(files, name, params, truth, given, expected):
    assert files.score(files.halves(name, [truth] * 2, **params), [given] * 2) == approx([expected] * 2)


def test_list_metrics_against_their_definitions(files):
    random = np.random.default_rng(3)
    truth = [list(random.choice(list("abcdefg"), random.integers(1, 6))) for _ in range(ROWS)]
    given = [list(random.choice(list("abcdefgh"), random.integers(0, 7))) for _ in range(ROWS)]

    def average_precision(true, listed):
        places = [place for place, item in enumerate(listed[:4]) if item in true and item not in listed[:place]]
        return sum(hits / (place + 1) for hits, place in enumerate(places, 1)) / min(len(set(true)), 4)

    def marks(rows):
        return [[item in row for item in "abcdefgh"] for row in rows[::2]]

    for name, params, expected in [
        ("map_at_k", {"k": 4}, np.mean(list(map(average_precision, truth[::2], given[::2])))),
        ("multilabel_f1", {}, sk.f1_score(marks(truth), marks(given), average="samples")),
        ("word_jaccard", {}, sk.jaccard_score(marks(truth), marks(given), average="samples")),
    ]:
        solution = files.halves(name, list(map(" ".join, truth)), **params)
        assert files.score(solution, list(map(" ".join, given)))[0] == approx(expected)


def any_solution(files, name):
    return files.halves(name, [1, 1, 2, 2] if METRICS[name].family in ("Regression", "Insurance") else [0, 0, 1, 1])


@pytest.mark.parametrize("name", METRICS)
def test_the_sample_scores_from_a_compiled_file(files, name):
    compiled, sample = files.new(), files.new()
    any_solution(files, name).save(compiled)
    solution = Solution.load(compiled)
    solution.write_sample(sample)
    scores = solution.score(sample)
    assert math.isfinite(scores.public) and scores.private == scores.public and scores.notes == ()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", METRICS)
def test_extreme_predictions_score_finitely_or_are_refused(files, name):
    solution = any_solution(files, name)
    for value in ("1.7e308", "-1.7e308", "1e140", "5e-324", "1e999", "1e+999", "9" * 400):
        try:
            scores = files.score(solution, [value, 1, 1, value])
        except InvalidSubmission:
            continue
        assert all(map(math.isfinite, scores))


@pytest.mark.parametrize("name", ["pearson", "spearman", "gini", "mcc"])
def test_constant_predictions_score_zero(files, name):
    constant = 1 if name == "mcc" else 0.1
    assert files.score(files.halves(name, [1, 2, 3] * 10), [constant] * 30) == (0, 0)


@pytest.mark.parametrize("name", ["r2", "pearson", "f1", "f1_macro", "mcc", "quadratic_weighted_kappa"])
def test_sums_finish_over_leading_axes(name):
    form = METRICS[name].form
    assert isinstance(form, RowSums | ClassCounts)
    random = np.random.default_rng(4)
    cases = [Case(*flags(random), random.random(ROWS)) for _ in range(6)]
    stacked = np.array([form.sums(case) for case in cases])
    assert form.finish(stacked.reshape(2, 3, *stacked.shape[1:]), {}).ravel() == approx(list(map(form, cases)))


def test_parameters_are_converted_and_completed():
    assert METRICS["map_at_k"].check_params({"k": "3"}) == {"k": 3}
    assert METRICS["fbeta"].check_params({"beta": ""}) == {"beta": 2, "positive": None}


@pytest.mark.parametrize("params", [{"k": "0"}, {"k": 2.5}, {"k": "nan"}, {"k": [3]}, {"k": True}, {"depth": 3}])
def test_bad_parameters(params):
    with pytest.raises(InvalidMetric, match="parameter"):
        METRICS["map_at_k"].check_params(params)


def test_an_unknown_metric_gets_a_suggestion(files):
    with pytest.raises(InvalidMetric, match='Did you mean "log_loss"'):
        files.halves("logloss", [0, 1])


def test_every_metric_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "metrics.md").read_text()
    assert [name for name in METRICS if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("spread", [1e-15, 1e-12, 1, 1e300])
@pytest.mark.parametrize("centre", [-1, 0, 1])
def test_rows_are_ordered_exactly_however_close_their_values(centre, spread):
    values = np.append(centre + spread * np.random.default_rng(0).normal(size=5000), [0.0, -0.0, 5e-324, -5e-324])
    rows, ordered = ascending(values)
    assert sorted(rows) == list(range(len(values)))
    assert ordered.tolist() == values[rows].tolist() == sorted(values)
