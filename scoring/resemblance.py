"""A short sketch of a submission's predictions. The more of two sketches' probes agree, the more alike the files."""

import hashlib
import zlib
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa

from scoring.buffers import Column, distinct, text_buffers, to_numpy, whole
from scoring.solution import Predictions, Solution
from scoring.split import PRIVATE
from scoring.targets.base import Values, take_rows
from scoring.targets.frames import typed_truth
from scoring.targets.labels import Labels

PROBES = 128
SAMPLED_ROWS = 2048
# Predictions with no more distinct values than this are compared as labels.
FEW_VALUES = 10
# Two good classifiers may well share a handful of mistakes and make no others.
FEWEST_MISTAKES = 15
RANK_CELLS = 8

_DIGEST_BYTES = 16
_random = np.random.RandomState(3)
_MIXERS = _random.randint(2**63, size=(PROBES, 1), dtype=np.uint64) * np.uint64(2) + np.uint64(1)
_OFFSETS = _random.random_sample((2, PROBES))


@dataclass(frozen=True)
class Sketch:
    # Equal for equal predictions, however the files order their rows or spell their numbers.
    digest: bytes
    constant: bool
    # Empty where the predictions give too little to go by.
    probes: bytes

    def to_bytes(self) -> bytes:
        return self.digest + bytes([self.constant]) + self.probes

    @classmethod
    def from_bytes(cls, data: bytes) -> "Sketch":
        return cls(data[:_DIGEST_BYTES], bool(data[_DIGEST_BYTES]), data[_DIGEST_BYTES + 1 :])


def sketch(solution: Solution, predictions: Predictions) -> Sketch:
    columns = _columns(predictions.values)
    digest = hashlib.sha256()
    for column in columns:
        for part in [np.ascontiguousarray(column + 0)] if isinstance(column, np.ndarray) else text_buffers(column):
            digest.update(part.data)
    constant = all(map(_is_constant, columns))
    probes = None if constant else _probes(solution, predictions)
    return Sketch(digest.digest()[:_DIGEST_BYTES], constant, b"" if probes is None else probes.astype("<u2").tobytes())


def _columns(values: Values) -> list[Values]:
    """Arrays of numbers and Arrow arrays of text."""
    if isinstance(values, np.ndarray):
        return list(np.atleast_2d(values))
    columns = values.columns if isinstance(values, pa.Table) else [values]
    return [whole(column) if column.type == pa.string() else to_numpy(column) for column in columns]


def _is_constant(column: Values) -> bool:
    return bool(column.min() == column.max()) if isinstance(column, np.ndarray) else len(distinct(column)[0]) == 1


@lru_cache(maxsize=4)
def _shuffled(rows: int) -> np.ndarray:
    return np.random.RandomState(4).permutation(rows)


def _probes(solution: Solution, predictions: Predictions) -> np.ndarray | None:
    split = solution.splits[PRIVATE]
    truth = split.truth
    if isinstance(truth, pa.Table):
        truth = pa.Table.from_arrays(list(map(typed_truth, truth.columns)), truth.column_names)
    order = _shuffled(len(split.rows))
    sample = order[:SAMPLED_ROWS]
    guesses, answers = _columns(take_rows(predictions.values, split.rows[sample])), _columns(take_rows(truth, sample))
    if not all(isinstance(column, np.ndarray) for column in guesses):
        place = next(place for place, column in enumerate(guesses) if not isinstance(column, np.ndarray))
        codes = _text_codes(guesses[place])
        answer = answers[place] if len(answers) == len(guesses) else None
        return _shared_mistakes(codes, codes != _text_codes(answer) if isinstance(answer, pa.Array) else None)
    comparable = len(answers) == len(guesses) and all(isinstance(column, np.ndarray) for column in answers)
    levels = np.unique(guesses)
    if len(levels) > FEW_VALUES and not isinstance(solution.metric.target, Labels):
        return _rank_cells(np.array(guesses), np.array(answers) if comparable else None)
    # Mistakes may be rare, so all rows are searched for them.
    guessed = np.array(_columns(take_rows(predictions.values, split.rows[order]))).T.ravel()
    if not comparable:
        return _shared_mistakes(guessed, None)
    true = np.array(_columns(take_rows(truth, order))).T.ravel()
    if len(levels) == 2 and solution.metric.family == "Probabilities":
        guessed = guessed > levels[0]
    return _shared_mistakes(guessed, guessed != true)


def _text_codes(column: Column) -> np.ndarray:
    values, codes = distinct(column)
    return np.array([zlib.crc32(value.encode()) for value in values.to_pylist()], float)[codes]


def _shared_mistakes(values: np.ndarray, wrong: np.ndarray | None) -> np.ndarray | None:
    """MinHash of the wrong answers: good classifiers agree on most rows, but only copies go wrong alike."""
    rows = (np.arange(len(values)) if wrong is None else np.flatnonzero(wrong))[:SAMPLED_ROWS]
    if len(rows) < FEWEST_MISTAKES:
        return None
    mistakes = (values[rows] + 0.0).astype(float).view(np.uint64) ^ (rows.astype(np.uint64) * _MIXERS[0])
    mistakes ^= mistakes >> np.uint64(32)
    mistakes *= _MIXERS[1]
    mistakes ^= mistakes >> np.uint64(29)
    return (mistakes * _MIXERS).min(axis=1) >> np.uint64(16)


def _rank_cells(guesses: np.ndarray, answers: np.ndarray | None) -> np.ndarray:
    """Roughly where each probed cell ranks by its prediction, and by its error.

    Accurate models agree on the first and weak ones on the second; only copies agree on both.
    """
    rows = np.arange(PROBES) % guesses.shape[1]
    columns = np.arange(PROBES) * len(guesses) // PROBES
    cells = np.zeros(PROBES, int)
    for values, offsets in zip([guesses] if answers is None else [guesses, guesses - answers], _OFFSETS, strict=False):
        among, probed = values[columns], values[columns, rows][:, None]
        ranks = ((among < probed).mean(axis=1) + (among <= probed).mean(axis=1)) / 2
        cells = cells * (RANK_CELLS + 1) + (ranks * RANK_CELLS + offsets).astype(int)
    return cells
