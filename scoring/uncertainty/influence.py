"""For metrics of the order of rows: the derivative of the score by each bucket's weight.

For AUC these are DeLong's placement values. The tests hold each against differences of the metric itself.
"""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from scoring.metrics.base import Case, ratio
from scoring.metrics.ranks import ascending
from scoring.uncertainty.buckets import Buckets


class _Order:
    """Rows from the lowest value up. Methods take and give arrays in that order."""

    def __init__(self, values: np.ndarray) -> None:
        self.rows, ordered = ascending(values)
        steps = ordered[1:] != ordered[:-1]
        self._bounds = None if steps.all() else np.concatenate([[0], np.flatnonzero(steps) + 1, [len(values)]])

    def sort(self, values: np.ndarray) -> np.ndarray:
        return values.take(self.rows)

    def unsort(self, ordered: np.ndarray) -> np.ndarray:
        values = np.empty_like(ordered)
        values[self.rows] = ordered
        return values

    def below(self, amounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row the sum over all lower rows, without and with its ties."""
        reached = np.zeros(len(amounts) + 1)
        np.cumsum(amounts, out=reached[1:])
        if self._bounds is None:
            return reached[:-1], reached[1:]
        reached, sizes = reached.take(self._bounds), np.diff(self._bounds)
        return np.repeat(reached[:-1], sizes), np.repeat(reached[1:], sizes)

    def counts(self) -> np.ndarray:
        """For each row how many are lower than it or tied with it, itself included."""
        if self._bounds is None:
            return np.arange(1.0, len(self.rows) + 1)
        return np.repeat(self._bounds[1:], np.diff(self._bounds))

    def balance(self, amounts: np.ndarray | None) -> np.ndarray:
        """For each row the sum over all lower rows less that over all higher ones. None stands for ones."""
        size = len(self.rows)
        if amounts is None and self._bounds is None:
            return np.arange(1.0 - size, size, 2)
        lower, with_ties = self.below(np.ones(size) if amounts is None else amounts)
        balance = lower + with_ties
        balance -= with_ties[-1]
        return balance


def _weights(case: Case) -> np.ndarray:
    return np.ones(len(case.truth)) if case.weights is None else case.weights


def _concordance(case: Case, ranking: np.ndarray, buckets: Buckets) -> np.ndarray:
    """Each bucket's part of the weighted sum, over all pairs, of the gap in truth signed by their order."""
    order = _Order(ranking)
    truth = order.sort(case.truth) - np.average(case.truth, weights=case.weights)
    weights = None if case.weights is None else order.sort(case.weights)
    pairs = order.balance(weights)
    pairs *= truth
    pairs -= order.balance(truth if weights is None else truth * weights)
    return np.bincount(order.sort(buckets.of_row), pairs if weights is None else pairs * weights, buckets.count)


# The concordance of the perfect order, for each target column. Buckets belong to one split of one solution.
_perfect: WeakKeyDictionary[Buckets, dict[int, np.ndarray]] = WeakKeyDictionary()


def _gini(case: Case, buckets: Buckets, column: int = 0) -> np.ndarray:
    known = _perfect.setdefault(buckets, {})
    if column not in known:
        known[column] = _concordance(case, case.truth, buckets)
    reached, perfect = _concordance(case, case.predicted, buckets), known[column]
    return 2 * (reached - reached.sum() / perfect.sum() * perfect) / perfect.sum()


def _auc(case: Case, buckets: Buckets, column: int = 0) -> np.ndarray:
    return _gini(case, buckets, column) / 2


def _mean_column_auc(case: Case, buckets: Buckets) -> np.ndarray:
    columns = enumerate(zip(case.truth, case.predicted, strict=True))
    return np.mean([_auc(replace(case, truth=y, predicted=p), buckets, column) for column, (y, p) in columns], axis=0)


def _average_precision(case: Case, buckets: Buckets) -> np.ndarray:
    order = _Order(-case.predicted)
    truth = order.sort(case.truth)
    weights = None if case.weights is None else order.sort(case.weights)
    positives = truth.astype(float) if weights is None else truth * weights
    per_weight = 1 / order.counts() if weights is None else ratio(1.0, order.below(weights)[1])
    found = order.below(positives)[1]
    precision = found * per_weight

    def from_here_on(amounts: np.ndarray) -> np.ndarray:
        lower, with_ties = order.below(amounts)
        return with_ties[-1] - lower

    # A row brings a precision of its own, and changes that of every positive from its place on.
    shares = positives * per_weight
    moves = from_here_on(shares)
    moves += precision
    moves -= np.einsum("i,i", positives, precision) / found[-1]
    moves *= positives
    shares *= precision
    moves -= from_here_on(shares) if weights is None else from_here_on(shares) * weights
    return np.bincount(order.sort(buckets.of_row), moves, buckets.count) / found[-1]


class _Ranks:
    """Centred ranks, their weighted sum of squares, and each row's derivative of that sum."""

    def __init__(self, values: np.ndarray, weights: np.ndarray) -> None:
        self._order = order = _Order(values)
        weights = order.sort(weights)
        ranks = order.balance(weights)
        self.values, self.squares = order.unsort(ranks), (weights * ranks * ranks).sum()
        self.by_squares = order.unsort(ranks * ranks - 2 * order.balance(weights * ranks))

    def balance(self, amounts: np.ndarray) -> np.ndarray:
        return self._order.unsort(self._order.balance(self._order.sort(amounts)))


_true_ranks: WeakKeyDictionary[Buckets, _Ranks] = WeakKeyDictionary()


def _spearman(case: Case, buckets: Buckets) -> np.ndarray:
    weights = _weights(case)
    if buckets not in _true_ranks:
        _true_ranks[buckets] = _Ranks(case.truth, weights)
    x, y = _true_ranks[buckets], _Ranks(case.predicted, weights)
    if y.squares == 0:
        return np.zeros(buckets.count)
    products = x.values * y.values
    by_products = products - x.balance(weights * y.values) - y.balance(weights * x.values)
    by_scale = (weights * products).sum() / 2 * (x.by_squares / x.squares + y.by_squares / y.squares)
    return buckets.sum(weights * (by_products - by_scale)) / np.sqrt(x.squares * y.squares)


INFLUENCES: dict[str, Callable[[Case, Buckets], np.ndarray]] = {
    "auc": _auc,
    "gini": _gini,
    "mean_column_auc": _mean_column_auc,
    "average_precision": _average_precision,
    "spearman": _spearman,
}
