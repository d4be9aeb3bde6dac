"""Metrics on lists of items and on text."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from scoring.buffers import distinct, is_empty, to_numpy
from scoring.metrics.base import Case, Metric, Parameter, RowSums, number, ratio
from scoring.targets.text import Text

_ROWS_AT_ONCE = 1 << 13


@dataclass(frozen=True)
class _Overlap:
    """Each row's number of distinct items, and the row and place (from 0) of each first mention of a true item."""

    true: np.ndarray
    predicted: np.ndarray
    rows: np.ndarray
    places: np.ndarray

    def per_row(self, values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.rows, values, len(self.true))


def _overlap(truth: pa.Array, predicted: pa.Array, k: int | None = None) -> _Overlap:
    size = len(truth)
    lists = pc.utf8_split_whitespace(pa.concat_arrays([truth, predicted]))
    words, codes = distinct(lists.values)
    offsets = to_numpy(lists.offsets)
    owner = np.repeat(np.arange(2 * size), np.diff(offsets))
    places = np.arange(len(owner)) - offsets.take(owner)
    counted = ~is_empty(words).take(codes)
    if k is not None:
        counted &= (owner < size) | (places < k)
    kept = np.flatnonzero(counted)
    keys = owner.take(kept) % size * len(words) + codes.take(kept)
    # The stable sort puts an item's true mentions directly before its predicted ones, and those in order of place.
    order = np.argsort(keys, kind="stable")
    keys, tokens = keys.take(order), kept.take(order)
    is_prediction = tokens >= offsets[size]
    new = np.diff(keys, prepend=-1) != 0
    hit = is_prediction & ~new & ~np.roll(is_prediction, 1)
    sizes = np.bincount(owner.take(tokens[new | hit]), minlength=2 * size)
    hits = np.sort(tokens[hit])
    return _Overlap(sizes[:size], sizes[size:], owner.take(hits) - size, places.take(hits))


def _average_precision(truth: pa.Array, predicted: pa.Array, k: int) -> np.ndarray:
    found = _overlap(truth, predicted, k)
    counts = found.per_row()
    so_far = np.arange(1, len(found.rows) + 1) - (np.cumsum(counts) - counts).take(found.rows)
    return found.per_row(so_far / (found.places + 1)) / np.minimum(found.true, k)


def _ndcg(truth: pa.Array, predicted: pa.Array, k: int) -> np.ndarray:
    found = _overlap(truth, predicted, k)
    gains = 1 / np.log2(np.arange(k) + 2)
    return found.per_row(gains.take(found.places)) / np.cumsum(gains).take(np.minimum(found.true, k) - 1)


def _set_f1(truth: pa.Array, predicted: pa.Array) -> np.ndarray:
    found = _overlap(truth, predicted)
    return ratio(2 * found.per_row(), found.true + found.predicted, 1)


def _word_jaccard(truth: pa.Array, predicted: pa.Array) -> np.ndarray:
    found = _overlap(pc.utf8_lower(truth), pc.utf8_lower(predicted))
    shared = found.per_row()
    return ratio(shared, found.true + found.predicted - shared, 1)


def _edits(truth: pa.Array, predicted: pa.Array) -> np.ndarray:
    return np.asarray(cpdist(truth.to_pylist(), predicted.to_pylist(), scorer=Levenshtein.distance))


def _row_mean(per_row: Callable[..., np.ndarray]) -> RowSums:
    """In blocks of rows, which keeps the sorts in the cache and the memory flat."""

    def terms(case: Case) -> list[np.ndarray]:
        blocks = (slice(at, at + _ROWS_AT_ONCE) for at in range(0, len(case.truth), _ROWS_AT_ONCE))
        return [np.concatenate([per_row(case.truth[rows], case.predicted[rows], **case.params) for rows in blocks])]

    return RowSums(terms)


_K = Parameter(
    "k", 5, "How many items of each list count.", number("a whole number from 1 to 1000", lambda k: 1 <= k <= 1000, int)
)
_lists = partial(
    Metric, family="Lists and text", higher_is_better=True, example="id,target\n1,12 7 30\n2,4 12\n3,9 1 7\n"
)
_ranking = partial(_lists, target=Text(items=True, truth_may_be_empty=False), parameters=(_K,))
_text = partial(_lists, target=Text(), example='id,target\n1,a fine day\n2,"late, but worth it"\n')

METRICS = [
    _ranking(
        "map_at_k",
        "Mean average precision at K",
        description="List up to K items with spaces between them, the likeliest first. "
        "True items score more the earlier they come, and a repeat scores nothing.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\frac{1}{\min(|Y_i|,K)}\sum_{j=1}^{K}P_i(j)\,\mathrm{rel}_i(j)",
        form=_row_mean(_average_precision),
    ),
    _ranking(
        "ndcg_at_k",
        "Normalized discounted cumulative gain at K",
        description="List up to K items with spaces between them, the likeliest first. "
        "Each true item gains less the later it comes, and the best possible list scores 1.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\frac{\sum_{j=1}^{K}\mathrm{rel}_i(j)/\log_2(j+1)}"
        r"{\sum_{j=1}^{\min(|Y_i|,K)}1/\log_2(j+1)}",
        form=_row_mean(_ndcg),
    ),
    _lists(
        "multilabel_f1",
        "Multi-label F1",
        description="List each row's labels with spaces between them. The F1 score of each row is averaged, "
        "and a row that is rightly left empty scores 1.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\frac{2\,|Y_i\cap\hat Y_i|}{|Y_i|+|\hat Y_i|}",
        form=_row_mean(_set_f1),
        target=Text(items=True),
    ),
    _text(
        "word_jaccard",
        "Word Jaccard",
        description="The words that prediction and truth share, as a part of the words in either. "
        "Letter case and word order do not count.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\frac{|Y_i\cap\hat Y_i|}{|Y_i\cup\hat Y_i|}",
        form=_row_mean(_word_jaccard),
    ),
    _text(
        "levenshtein",
        "Mean Levenshtein distance",
        higher_is_better=False,
        description="How many characters, on average, must be inserted, deleted or replaced to reach the truth.",
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\operatorname{lev}(y_i,\hat y_i)",
        form=_row_mean(_edits),
    ),
]
