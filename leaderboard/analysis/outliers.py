"""Scores too good to be true. Losses are scores signed so that lower is better, in the order of a board."""

from collections.abc import Sequence
from statistics import median

# How many teams at the top may have broken away together, and how many behind them stand for the field.
BREAKAWAY, FIELD, SMALLEST_FIELD = 5, 10, 3
SMALLEST_CROWD = 8


def perfect_count(losses: Sequence[float], perfect: float | None) -> int:
    """How many teams are perfect. If most are, the task is easy and none stands out."""
    count = sum(loss <= perfect + 1e-12 for loss in losses) if perfect is not None else 0
    return 0 if count >= SMALLEST_FIELD and 2 * count > len(losses) else count


def breakaway_count(losses: Sequence[float], perfect: float | None, noise: float) -> int:
    """How many teams lead by a gap that neither luck nor the spread of the field behind them explains."""
    for count in range(min(BREAKAWAY, len(losses) // 3), 0, -1):
        behind = sorted(set(losses[count:]))[:FIELD]
        if len(behind) < SMALLEST_FIELD:
            continue
        last, gap = losses[count - 1], behind[0] - losses[count - 1]
        third_of_the_error = perfect is not None and 3 * (last - perfect) < behind[0] - perfect
        if gap > 2 * noise and (third_of_the_error or gap > 5 * (median(behind) - behind[0])):
            return count
    return 0


def collapses(drops: Sequence[float], noise: float) -> list[int]:
    """The positions of teams that do far worse on the private rows than on the public ones, as others do not."""
    if len(drops) < SMALLEST_CROWD:
        return []
    usual = median(drops)
    spread = median(abs(drop - usual) for drop in drops)
    return [place for place, drop in enumerate(drops) if drop - usual > max(10 * spread, 3 * noise)]
