"""Metrics for claim frequency, severity and pure premium. A weight column is the exposure."""

from functools import partial

import numpy as np

from scoring.metrics.base import Case, Metric, Parameter, Ranked, RowSums, needs_variety, number
from scoring.metrics.ranks import midpoints, tie_groups
from scoring.targets.numbers import LARGEST, SQUARABLE, Numbers
from scoring.values.numbers import ANY, Range

_POSITIVE = Range(0, LARGEST, excludes_low=True, fix="The deviance is defined only for values above 0.")


def _gini(case: Case) -> float:
    centred = case.truth - np.average(case.truth, weights=case.weights)

    def lift(ranking: np.ndarray) -> float:
        losses, weights = tie_groups(centred, ranking, case.weights)
        return float((losses * (midpoints(weights) - weights.sum() / 2)).sum())

    return float(np.divide(lift(case.predicted), lift(case.truth)))


def _deviance(case: Case, power: float) -> list[np.ndarray]:
    y, mean = case.truth, case.predicted
    if power == 0:
        return [(y - mean) ** 2]
    if power == 1:
        return [2 * (y * (np.log(np.where(y > 0, y, 1)) - np.log(mean)) - y + mean)]
    if power == 2:
        return [2 * (np.log(mean) - np.log(y) + y / mean - 1)]
    one, two = 1 - power, 2 - power
    return [2 * (y**two / (one * two) + mean**one * (mean / two - y / one))]


def _ranges(power: float) -> tuple[Range, Range]:
    if power == 0:
        return SQUARABLE, SQUARABLE
    return (Range(0, LARGEST) if power < 2 else _POSITIVE), _POSITIVE


_insurance = partial(Metric, family="Insurance", higher_is_better=False, example="id,target\n1,0.08\n2,1.35\n3,0.4\n")

METRICS = [
    _insurance(
        "gini",
        "Normalized Gini",
        higher_is_better=True,
        description="How well the predictions order the risks: 1 for the perfect order, 0 for a random one. "
        "Only the order counts, and ties share their mean rank.",
        formula=r"\frac{\operatorname{cov}\bigl(y,\operatorname{rank}(\hat y)\bigr)}"
        r"{\operatorname{cov}\bigl(y,\operatorname{rank}(y)\bigr)}",
        form=Ranked(_gini),
        target=Numbers(lambda params: (SQUARABLE, ANY)),
        undefined=needs_variety,
    ),
    _insurance(
        "poisson_deviance",
        "Mean Poisson deviance",
        description="The loss for counts and frequencies. Predictions must be above 0.",
        formula=r"\frac{2}{n}\sum_{i=1}^{n}\left(y_i\ln\frac{y_i}{\hat y_i}-y_i+\hat y_i\right)",
        form=RowSums(partial(_deviance, power=1)),
        target=Numbers(lambda params: _ranges(1)),
    ),
    _insurance(
        "gamma_deviance",
        "Mean gamma deviance",
        description="The loss for positive amounts such as claim sizes, in which only relative errors count. "
        "Predictions must be above 0.",
        formula=r"\frac{2}{n}\sum_{i=1}^{n}\left(\ln\frac{\hat y_i}{y_i}+\frac{y_i}{\hat y_i}-1\right)",
        form=RowSums(partial(_deviance, power=2)),
        target=Numbers(lambda params: _ranges(2)),
    ),
    _insurance(
        "tweedie_deviance",
        "Mean Tweedie deviance",
        description="The loss for amounts that are often zero, such as pure premium. Predictions must be above 0.",
        formula=r"\frac{2}{n}\sum_{i=1}^{n}\left(\frac{y_i^{2-p}}{(1-p)(2-p)}"
        r"-\frac{y_i\,\hat y_i^{1-p}}{1-p}+\frac{\hat y_i^{2-p}}{2-p}\right)",
        form=RowSums(lambda case: _deviance(case, case.params["power"])),
        target=Numbers(lambda params: _ranges(params["power"])),
        parameters=(
            Parameter(
                "power",
                1.5,
                "The power p: 0 is squared error, 1 Poisson and 2 gamma.",
                number("0 or from 1 to 5", lambda power: power == 0 or 1 <= power <= 5),
            ),
        ),
    ),
]
