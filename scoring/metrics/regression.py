"""Errors and correlations of numeric predictions."""

from dataclasses import replace
from functools import partial

import numpy as np

from scoring.metrics.base import Case, Metric, Parameter, Params, Ranked, RowSums, needs_variety, number, ratio
from scoring.metrics.ranks import midranks
from scoring.targets.numbers import LARGEST, SQUARABLE, Numbers
from scoring.values.numbers import ANY, Range

EXAMPLE = "id,target\n1,208.5\n2,181.25\n3,97\n"
_LOGGABLE = Range(-1, excludes_low=True, fix="The logarithm is undefined there: raise such values to 0.")


def _squared(case: Case) -> list[np.ndarray]:
    errors = case.predicted - case.truth
    errors *= errors
    return list(np.atleast_2d(errors))


def _root(means: np.ndarray, params: Params) -> np.ndarray:
    return np.sqrt(means).mean(axis=0)


def _absolute(case: Case) -> np.ndarray:
    return np.abs(case.predicted - case.truth)


def _median_error(case: Case) -> float:
    errors = _absolute(case)
    if case.weights is None:
        return float(np.median(errors))
    order = np.argsort(errors)
    reached = np.cumsum(case.weights.take(order))
    middle = [np.searchsorted(reached, reached[-1] / 2, side) for side in ("left", "right")]
    return float(errors[order[middle]].mean())


def _pinball(case: Case) -> list[np.ndarray]:
    shortfall, quantile = case.truth - case.predicted, case.params["quantile"]
    return [np.maximum(quantile * shortfall, (quantile - 1) * shortfall)]


def _r2_terms(case: Case) -> list[np.ndarray]:
    centred = case.truth - np.average(case.truth, weights=case.weights)
    return [*_squared(case), centred, centred * centred]


def _standardized(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Scaled to at most 1 and centred, so that moments neither overflow nor cancel. Constants become exact zeros."""
    scaled = np.ldexp(values, -np.frexp(max(values.max(), -values.min()))[1])
    scaled -= scaled[0 if weights is None else weights.argmax()]
    scaled -= np.average(scaled, weights=weights)
    return scaled


def _moments(case: Case) -> list[np.ndarray]:
    x, y = _standardized(case.truth, case.weights), _standardized(case.predicted, case.weights)
    return [x, y, x * x, y * y, x * y]


def _correlation(means: np.ndarray, params: Params) -> np.ndarray:
    x, y, xx, yy, xy = means
    return np.clip(ratio(xy - x * y, np.sqrt(np.maximum((xx - x * x) * (yy - y * y), 0))), -1, 1)


_PEARSON = RowSums(_moments, _correlation)


def _spearman(case: Case) -> float:
    truth, predicted = midranks(case.truth, case.weights), midranks(case.predicted, case.weights)
    return _PEARSON(replace(case, truth=truth, predicted=predicted))


_regression = partial(Metric, family="Regression", higher_is_better=False, example=EXAMPLE, target=Numbers())
_correlated = partial(
    _regression, higher_is_better=True, target=Numbers(lambda params: (ANY, ANY)), undefined=needs_variety
)

METRICS = [
    _regression(
        "rmse",
        "Root mean squared error",
        description="The typical size of an error, in the target's units. Large errors count most.",
        formula=r"\sqrt{\frac{1}{n}\sum_{i=1}^{n}(y_i-\hat y_i)^2}",
        form=RowSums(_squared, _root),
    ),
    _regression(
        "mse",
        "Mean squared error",
        description="The average of the squared errors.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}(y_i-\hat y_i)^2",
        form=RowSums(_squared),
    ),
    _regression(
        "mae",
        "Mean absolute error",
        description="The average distance between prediction and truth.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}|y_i-\hat y_i|",
        form=RowSums(lambda case: [_absolute(case)]),
    ),
    _regression(
        "median_absolute_error",
        "Median absolute error",
        description="Half of the errors are smaller than this. A few wild predictions do not move it.",
        formula=r"\operatorname{median}_i\,|y_i-\hat y_i|",
        form=Ranked(_median_error),
    ),
    _regression(
        "rmsle",
        "Root mean squared logarithmic error",
        description="RMSE on a logarithmic scale, so relative errors count. Values must be above −1.",
        formula=r"\sqrt{\frac{1}{n}\sum_{i=1}^{n}\bigl(\ln(1+y_i)-\ln(1+\hat y_i)\bigr)^2}",
        form=RowSums(lambda case: [(np.log1p(case.predicted) - np.log1p(case.truth)) ** 2], _root),
        target=Numbers(lambda params: (replace(_LOGGABLE, high=LARGEST), _LOGGABLE)),
    ),
    _regression(
        "mape",
        "Mean absolute percentage error",
        description="The average error as a share of the true value: 0.1 means 10%.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\frac{|y_i-\hat y_i|}{|y_i|}",
        form=RowSums(lambda case: [ratio(_absolute(case), np.abs(case.truth))]),
        undefined=lambda truth: None if truth.all() else 'a true value is 0 ("smape" and "mae" allow that)',
    ),
    _regression(
        "smape",
        "Symmetric mean absolute percentage error",
        description="The average error as a share of the mean size of truth and prediction, from 0 to 2: "
        "0.1 means 10%. A row where both are zero counts as no error.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\frac{2\,|y_i-\hat y_i|}{|y_i|+|\hat y_i|}",
        form=RowSums(lambda case: [2 * ratio(_absolute(case), np.abs(case.truth) + np.abs(case.predicted))]),
    ),
    _correlated(
        "r2",
        "R²",
        description="The share of the target's variance that the predictions explain. Predicting the mean scores 0.",
        formula=r"1-\frac{\sum_i(y_i-\hat y_i)^2}{\sum_i(y_i-\bar y)^2}",
        form=RowSums(_r2_terms, lambda means, params: 1 - means[0] / (means[2] - means[1] ** 2)),
        target=Numbers(lambda params: (SQUARABLE, SQUARABLE)),
    ),
    _correlated(
        "pearson",
        "Pearson correlation",
        description="How closely predictions and truth follow a straight line. Constant predictions score 0.",
        formula=r"\frac{\operatorname{cov}(y,\hat y)}{\sigma_y\,\sigma_{\hat y}}",
        form=_PEARSON,
    ),
    _correlated(
        "spearman",
        "Spearman correlation",
        description="The correlation of the ranks, with ties sharing their mean rank. Constant predictions score 0.",
        formula=r"\operatorname{corr}\bigl(\operatorname{rank}(y),\operatorname{rank}(\hat y)\bigr)",
        form=Ranked(_spearman),
        supports_weights=False,
    ),
    _regression(
        "pinball",
        "Pinball loss",
        description="The loss for predicting a quantile q: too low costs q per unit, and too high costs 1 − q.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\max\bigl(q\,(y_i-\hat y_i),\,(q-1)(y_i-\hat y_i)\bigr)",
        form=RowSums(_pinball),
        parameters=(
            Parameter("quantile", 0.5, "The quantile to predict.", number("between 0 and 1", lambda q: 0 < q < 1)),
        ),
    ),
    _regression(
        "mcrmse",
        "Mean column-wise RMSE",
        description="The RMSE of each target column, averaged over the columns.",
        formula=r"\frac{1}{m}\sum_{j=1}^{m}\sqrt{\frac{1}{n}\sum_{i=1}^{n}(y_{ij}-\hat y_{ij})^2}",
        example="id,height,width\n1,3.5,2.25\n2,4,1.5\n3,2.75,3\n",
        form=RowSums(_squared, _root),
        target=Numbers(several=True),
    ),
]
