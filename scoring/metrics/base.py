"""What a metric is, and the three forms that its computation takes."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scoring.errors import InvalidMetric
from scoring.problems import quote, quote_all
from scoring.targets.base import Target, Values

Params = dict[str, Any]


@dataclass(frozen=True)
class Case:
    """One split of one submission. Rows run along the last axis."""

    truth: Values
    predicted: Values
    weights: np.ndarray | None = None
    params: Params = field(default_factory=dict)
    # Whether the values are positions in a list of labels that the competition fixes.
    listed: bool = False


def total(values: np.ndarray, weights: np.ndarray | None) -> float:
    # Not a dot product, whose last bits depend on how many threads BLAS has.
    return float(np.sum(values if weights is None else values * weights, dtype=np.float64))


def ratio(top: Any, bottom: Any, otherwise: float = 0.0) -> np.ndarray:
    return np.where(bottom != 0, top / np.where(bottom != 0, bottom, 1), otherwise)


@dataclass(frozen=True)
class RowSums:
    """A function of the weighted means of per-row terms.

    `sums` gives the total weight and then each term's weighted sum. Sums over parts of the rows add up, provided
    that the terms were computed on the whole split, and `finish` takes any stack of them: (..., 1 + terms).
    """

    terms: Callable[[Case], Sequence[np.ndarray]]
    from_means: Callable[[np.ndarray, Params], np.ndarray] = lambda means, params: means[0]

    def sums(self, case: Case) -> np.ndarray:
        terms = self.terms(case)
        weight = len(terms[0]) if case.weights is None else case.weights.sum()
        return np.array([weight, *(total(term, case.weights) for term in terms)])

    def finish(self, sums: np.ndarray, params: Params) -> np.ndarray:
        return self.from_means(np.moveaxis(sums[..., 1:] / sums[..., :1], -1, 0), params)

    def __call__(self, case: Case) -> float:
        return float(self.finish(self.sums(case), case.params))


@dataclass(frozen=True)
class ClassCounts:
    """A function of each class's weight of hits, of true rows and of predicted rows. Sums are (..., 3, classes)."""

    from_counts: Callable[[np.ndarray, np.ndarray, np.ndarray, Params], np.ndarray]

    def sums(self, case: Case) -> np.ndarray:
        classes = int(max(case.truth.max(), case.predicted.max())) + 1
        hits = case.truth == case.predicted
        counted = (
            (case.truth, hits if case.weights is None else hits * case.weights),
            (case.truth, case.weights),
            (case.predicted, case.weights),
        )
        return np.array([np.bincount(codes, weights, classes) for codes, weights in counted], float)

    def finish(self, sums: np.ndarray, params: Params) -> np.ndarray:
        return self.from_counts(sums[..., 0, :], sums[..., 1, :], sums[..., 2, :], params)

    def __call__(self, case: Case) -> float:
        sums = self.sums(case)
        # Only the classes that occur, in an order of their own: labels of the other split move not even the last bit.
        sums = sums[:, sums.any(axis=0)]
        return float(self.finish(sums[:, np.lexsort(sums)], case.params))


@dataclass(frozen=True)
class Ranked:
    """A function of the order of all rows. It honours `case.weights` even if the metric offers no weight column."""

    compute: Callable[[Case], float]

    def __call__(self, case: Case) -> float:
        return float(self.compute(case))


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Any
    description: str
    # Turns text or a JSON value into the parameter, or raises ValueError with what it must be.
    convert: Callable[[Any], Any] = str


def number(rule: str, holds: Callable[[float], bool], kind: type = float) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        try:
            parsed = float(str(value))
        except ValueError:
            raise ValueError(rule) from None
        if not math.isfinite(parsed) or kind(parsed) != parsed or not holds(parsed):
            raise ValueError(rule)
        return kind(parsed)

    return convert


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    family: str
    higher_is_better: bool
    description: str
    formula: str
    example: str
    target: Target
    # None for a custom metric, which has `source` instead.
    form: RowSums | ClassCounts | Ranked | None
    parameters: tuple[Parameter, ...] = ()
    supports_weights: bool = True
    # Given a split's truth in the rows that carry weight: why the metric is undefined on it, if it is.
    undefined: Callable[[Values], str | None] = lambda truth: None
    source: str | None = None

    def check_params(self, params: Mapping[str, Any]) -> Params:
        """The parameters converted and completed with defaults. A blank value asks for the default."""
        known = [parameter.name for parameter in self.parameters]
        if unknown := [str(name) for name in params if name not in known]:
            takes = f"It takes {quote_all(known)}." if known else "It takes none."
            raise InvalidMetric(f"The metric {quote(self.name)} has no parameter {quote_all(unknown)}. {takes}")
        checked = {}
        for parameter in self.parameters:
            value = params.get(parameter.name)
            try:
                checked[parameter.name] = parameter.default if value in (None, "") else parameter.convert(value)
            except ValueError as error:
                raise InvalidMetric(
                    f"The parameter {quote(parameter.name)} must be {error}, not {quote(value)}."
                ) from None
        return checked

    def compute(self, case: Case) -> float:
        """A built-in metric's score. A loss too large for a float becomes the worst finite score."""
        assert self.form is not None
        with np.errstate(all="ignore"):
            score = self.form(case)
        if math.isfinite(score):
            return score + 0.0
        return -sys.float_info.max if self.higher_is_better else sys.float_info.max


def needs_variety(truth: np.ndarray) -> str | None:
    constant = (truth.min(axis=-1) == truth.max(axis=-1)).any()
    return "every row has the same true value" + " in one of the columns" * (truth.ndim > 1) if constant else None


def needs_positive(truth: np.ndarray) -> str | None:
    return None if truth.any() else "no row is of the positive class"


POSITIVE = Parameter("positive", None, "The label of the positive class. Needed unless that is 1, true or yes.")
