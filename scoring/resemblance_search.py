"""Finds sketches that nearly agree, by locality-sensitive hashing: the work grows with their number, not its square."""

from collections.abc import Sequence

import numpy as np

from scoring.resemblance import PROBES

BANDS = 16
# Of the sketches that share a band, each is compared with this many of the others.
NEIGHBOURS = 4
SAMPLED_PAIRS = 500
# A near copy differs a quarter as much as two entries typically do, within these shares of the probes.
NARROWEST, WIDEST, WITHOUT_A_FIELD = 0.06, 0.2, 0.12
SMALLEST_FIELD = 3


def near_pairs(probes: Sequence[bytes], baselines: Sequence[bytes] = ()) -> list[tuple[int, int]]:
    """Positions of near copies, enough to connect each group of them. Those near a baseline are set aside."""
    if len(probes) < 2:
        return []
    table = _as_table(probes)
    limit = _most_differing(table)
    counted = np.ones(len(table), bool)
    for baseline in _as_table(baselines):
        counted &= _differing(table, baseline) > limit
    places = np.flatnonzero(counted)
    found = []
    for band in np.split(table[places], BANDS, axis=1):
        keys = np.ascontiguousarray(band).view(np.uint64)
        order = np.lexsort(keys.T)
        keys, members = keys[order], places[order]
        for step in range(1, NEIGHBOURS + 1):
            shared = (keys[step:] == keys[:-step]).all(axis=1)
            one, other = members[:-step][shared], members[step:][shared]
            found.append((one * len(table) + other)[_differing(table[one], table[other]) <= limit])
    return [divmod(pair, len(table)) for pair in np.unique(np.concatenate(found)).tolist()]


def _as_table(probes: Sequence[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(probes), "<u2").reshape(-1, PROBES)


def _differing(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.count_nonzero(one != other, axis=-1) / PROBES


def _most_differing(table: np.ndarray) -> float:
    if len(table) < SMALLEST_FIELD:
        return WITHOUT_A_FIELD
    one, step = np.random.RandomState(5).randint([[0], [1]], len(table), (2, SAMPLED_PAIRS))
    typical = np.median(_differing(table[one], table[(one + step) % len(table)]))
    return float(np.clip(typical / 4, NARROWEST, WIDEST))
