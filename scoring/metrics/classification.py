"""Metrics on predicted labels."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from scoring.metrics.base import (
    POSITIVE,
    Case,
    ClassCounts,
    Metric,
    Parameter,
    Params,
    RowSums,
    needs_positive,
    needs_variety,
    number,
    ratio,
)
from scoring.targets.labels import Labels

_ACCURACY = RowSums(lambda case: [case.truth == case.predicted])
_BETA = Parameter(
    "beta", 2.0, "How many times recall outweighs precision.", number("from 0.01 to 100", lambda b: 0.01 <= b <= 100)
)
_classification = partial(
    Metric, family="Classification", higher_is_better=True, example="id,target\n1,0\n2,2\n3,1\n", target=Labels()
)


def _rate(kind: str, hits: np.ndarray, true: np.ndarray, predicted: np.ndarray, params: Params) -> np.ndarray:
    """Precision, recall and every F score are hits over a mix of the true and the predicted rows."""
    squared = params.get("beta", 1) ** 2
    of_true, of_predicted = {"precision": (0, 1), "recall": (1, 0)}.get(kind, (squared, 1))
    return ratio((of_true + of_predicted) * hits, of_true * true + of_predicted * predicted)


def _averaged(
    kind: str, average: str, hits: np.ndarray, true: np.ndarray, predicted: np.ndarray, params: Params
) -> np.ndarray:
    shares = {"macro": true + predicted > 0, "weighted": true, "balanced": true > 0}[average]
    return ratio((_rate(kind, hits, true, predicted, params) * shares).sum(axis=-1), shares.sum(axis=-1))


def _binary_terms(case: Case) -> list[np.ndarray]:
    return [case.truth & case.predicted, case.truth, case.predicted]


def _binary(kind: str, means: np.ndarray, params: Params) -> np.ndarray:
    return _rate(kind, means[0], means[1], means[2], params)


def _mcc(hits: np.ndarray, true: np.ndarray, predicted: np.ndarray, params: Params) -> np.ndarray:
    def spread(counts: np.ndarray) -> np.ndarray:
        return (counts * (counts.sum(axis=-1, keepdims=True) - counts)).sum(axis=-1)

    covariance = hits.sum(axis=-1) * true.sum(axis=-1) - (true * predicted).sum(axis=-1)
    return ratio(covariance, np.sqrt(spread(true) * spread(predicted)))


def _kappa(hits: np.ndarray, true: np.ndarray, predicted: np.ndarray, params: Params) -> np.ndarray:
    weight = true.sum(axis=-1)
    chance = (true * predicted).sum(axis=-1) / weight
    return ratio(hits.sum(axis=-1) - chance, weight - chance)


def _grade_terms(case: Case) -> list[np.ndarray]:
    x, y = case.truth, case.predicted
    if not case.listed:
        # As in scikit-learn, the steps lie between the grades that occur.
        grades = np.union1d(np.unique(x), np.unique(y))
        x, y = np.searchsorted(grades, x), np.searchsorted(grades, y)
    x, y = x.astype(float), y.astype(float)
    return [x, y, x * x + y * y, (x - y) ** 2]


def _quadratic_kappa(means: np.ndarray, params: Params) -> np.ndarray:
    x, y, squares, observed = means
    return 1 - ratio(observed, squares - 2 * x * y, 1)


def _rate_metrics(kind: str, title: str, meaning: str, formula: str) -> Iterator[Metric]:
    parameters = (_BETA,) if kind == "fbeta" else ()
    yield _classification(
        kind,
        title,
        description=f"{meaning} It is measured on the positive one of two classes.",
        formula=formula,
        example="id,target\n1,0\n2,1\n3,1\n",
        form=RowSums(_binary_terms, partial(_binary, kind)),
        target=Labels(binary=True),
        parameters=(*parameters, POSITIVE),
        undefined=needs_positive,
    )
    per_class = formula.replace("TP", "TP_c").replace("FP", "FP_c").replace("FN", "FN_c")
    pooled = formula.replace("TP", r"\sum_c TP_c").replace("FP", r"\sum_c FP_c").replace("FN", r"\sum_c FN_c")
    for average, how, averaged in (
        ("macro", "Each class that is true or predicted counts equally.", rf"\frac{{1}}{{C}}\sum_c {per_class}"),
        ("micro", "All classes are pooled, which with one label to a row equals accuracy.", pooled),
        ("weighted", "Each class counts by its number of true rows.", rf"\sum_c \frac{{n_c}}{{n}}\,{per_class}"),
    ):
        yield _classification(
            f"{kind}_{average}",
            f"{title}, {average} average",
            description=f"{meaning} {how}",
            formula=averaged,
            form=_ACCURACY if average == "micro" else ClassCounts(partial(_averaged, kind, average)),
            parameters=parameters,
        )


METRICS = [
    _classification(
        "accuracy",
        "Accuracy",
        description="The share of rows whose label is right.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}[\hat y_i=y_i]",
        form=_ACCURACY,
    ),
    _classification(
        "balanced_accuracy",
        "Balanced accuracy",
        description="The share of each true class that is found, averaged so that rare classes count equally.",
        formula=r"\frac{1}{C}\sum_c\frac{TP_c}{TP_c+FN_c}",
        form=ClassCounts(partial(_averaged, "recall", "balanced")),
    ),
    *_rate_metrics("f1", "F1 score", "The harmonic mean of precision and recall.", r"\frac{2\,TP}{2\,TP+FP+FN}"),
    *_rate_metrics(
        "fbeta",
        "F-beta score",
        "A mean of precision and recall in which recall counts β times as much.",
        r"\frac{(1+\beta^2)\,TP}{(1+\beta^2)\,TP+\beta^2\,FN+FP}",
    ),
    *_rate_metrics("precision", "Precision", "The share of a class's predictions that are right.", r"\frac{TP}{TP+FP}"),
    *_rate_metrics("recall", "Recall", "The share of a class's true rows that are found.", r"\frac{TP}{TP+FN}"),
    _classification(
        "mcc",
        "Matthews correlation coefficient",
        description="The correlation between true and predicted classes. Always predicting one class scores 0.",
        formula=r"\frac{n\sum_c TP_c-\sum_c n_c\hat n_c}{\sqrt{(n^2-\sum_c n_c^2)(n^2-\sum_c \hat n_c^2)}}",
        form=ClassCounts(_mcc),
        undefined=needs_variety,
    ),
    _classification(
        "cohen_kappa",
        "Cohen's kappa",
        description="Agreement with the truth beyond what chance would give: 1 is perfect and 0 is chance.",
        formula=r"\frac{p_o-p_e}{1-p_e}",
        form=ClassCounts(_kappa),
        undefined=needs_variety,
    ),
    _classification(
        "quadratic_weighted_kappa",
        "Quadratic weighted kappa",
        description="Agreement on ordered grades beyond chance. A miss costs the square of its number of steps.",
        formula=r"1-\frac{\sum_{j,k}(j-k)^2\,O_{jk}}{\sum_{j,k}(j-k)^2\,E_{jk}}",
        form=RowSums(_grade_terms, _quadratic_kappa),
        target=Labels(ordered=True),
        undefined=needs_variety,
    ),
]
