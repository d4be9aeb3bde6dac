"""Metrics on predicted probabilities and ranking scores."""

from dataclasses import replace
from functools import partial

import numpy as np

from scoring.metrics.base import POSITIVE, Case, Metric, Ranked, RowSums, needs_positive, needs_variety, ratio
from scoring.metrics.ranks import ordered_pairs, tie_groups
from scoring.targets.probabilities import ClassScores, IndicatorScores
from scoring.values.numbers import ANY

_EPSILON = np.finfo(float).eps


def _auc(case: Case) -> float:
    pairs, positives, negatives = ordered_pairs(case.truth, case.predicted, case.weights)
    return float(np.divide(pairs, positives * negatives))


def _mean_column_auc(case: Case) -> float:
    columns = zip(case.truth, case.predicted, strict=True)
    return float(np.mean([_auc(replace(case, truth=truth, predicted=predicted)) for truth, predicted in columns]))


def _average_precision(case: Case) -> float:
    positives, weights = (groups[::-1] for groups in tie_groups(case.truth, case.predicted, case.weights))
    return float((positives * ratio(np.cumsum(positives), np.cumsum(weights))).sum() / positives.sum())


def _log_loss(case: Case) -> list[np.ndarray]:
    if case.predicted.ndim == 1:
        given = np.abs((1 - case.truth) - case.predicted)
    else:
        given = case.predicted[case.truth, np.arange(len(case.truth))] / case.predicted.sum(axis=0)
    return [-np.log(np.clip(given, _EPSILON, 1 - _EPSILON))]


_probabilities = partial(
    Metric,
    family="Probabilities",
    higher_is_better=True,
    example="id,target\n1,0.92\n2,0.07\n3,0.5\n",
    parameters=(POSITIVE,),
)

METRICS = [
    _probabilities(
        "auc",
        "Area under the ROC curve",
        description="The chance that a positive row gets a higher prediction than a negative one, a tie counting "
        "half. Only the order counts.",
        formula=r"P(\hat y_+>\hat y_-)+\tfrac12\,P(\hat y_+=\hat y_-)",
        form=Ranked(_auc),
        target=ClassScores(ANY),
        undefined=needs_variety,
    ),
    _probabilities(
        "mean_column_auc",
        "Mean column-wise AUC",
        description="The area under the ROC curve of each yes-or-no column, averaged over the columns.",
        formula=r"\frac{1}{m}\sum_{j=1}^{m}\operatorname{AUC}_j",
        example="id,fire,flood\n1,0.9,0.1\n2,0.2,0.35\n3,0.6,0.8\n",
        form=Ranked(_mean_column_auc),
        target=IndicatorScores(lambda params: (ANY, ANY), several=True),
        parameters=(),
        undefined=needs_variety,
    ),
    _probabilities(
        "average_precision",
        "Average precision",
        description="The area under the precision-recall curve, which suits a rare positive class. "
        "Only the order counts.",
        formula=r"\sum_t (R_t-R_{t-1})\,P_t",
        form=Ranked(_average_precision),
        target=ClassScores(ANY),
        undefined=needs_positive,
    ),
    _probabilities(
        "brier",
        "Brier score",
        higher_is_better=False,
        description="The mean squared error of the probability given to the positive class.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}(y_i-p_i)^2",
        form=RowSums(lambda case: [(case.predicted - case.truth) ** 2]),
        target=ClassScores(),
    ),
    _probabilities(
        "log_loss",
        "Log loss",
        higher_is_better=False,
        description="Punishes a low probability on the true class. With two classes, give the probability of the "
        "positive one; with more, give a column for each class, and each row is rescaled to sum to 1.",
        formula=r"-\frac{1}{n}\sum_{i=1}^{n}\ln p_i(y_i)",
        form=RowSums(_log_loss),
        target=ClassScores(per_class=True),
    ),
    _probabilities(
        "multiclass_log_loss",
        "Multiclass log loss",
        higher_is_better=False,
        description="Punishes a low probability on the true class. Give a column for each class; each row is "
        "rescaled to sum to 1.",
        formula=r"-\frac{1}{n}\sum_{i=1}^{n}\ln\frac{p_{i,y_i}}{\sum_c p_{ic}}",
        example="id,bird,cat,dog\n1,0.7,0.2,0.1\n2,0.1,0.1,0.8\n3,0.25,0.5,0.25\n",
        form=RowSums(_log_loss),
        target=ClassScores(single=False, per_class=True),
        parameters=(),
    ),
]
