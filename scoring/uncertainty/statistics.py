"""What is kept of one split of one submission, so that its file need not be read again."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

_FLOAT = np.dtype("<f8")


class Kind(IntEnum):
    # The sums of the metric's form, a row for each: (sums, buckets).
    SUMS = 0
    # How much the score moves when a bucket is drawn once more: (1, buckets).
    INFLUENCE = 1
    # The metric itself on each resample, NaN where it is undefined: (1, resamples).
    SCORES = 2


@dataclass(frozen=True, eq=False)
class Statistics:
    kind: Kind
    values: np.ndarray

    def to_bytes(self) -> bytes:
        return np.concatenate([[self.kind, len(self.values)], self.values.ravel()]).astype(_FLOAT).tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Statistics":
        numbers = np.frombuffer(data, _FLOAT)
        return cls(Kind(int(numbers[0])), numbers[2:].reshape(int(numbers[1]), -1))
