"""Work on many rows, shared between two threads. NumPy and Arrow release the interpreter while they work."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# With fewer, starting a thread costs more than it saves.
ROWS_WORTH_A_THREAD = 80_000


def map_in_halves(work: Callable[[Item], Outcome], items: Sequence[Item], rows: int) -> list[Outcome]:
    """`rows` is how many the items cover together."""
    if rows < ROWS_WORTH_A_THREAD:
        return list(map(work, items))
    middle = len(items) // 2
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(lambda: list(map(work, items[:middle])))
        second = list(map(work, items[middle:]))
    return first.result() + second
