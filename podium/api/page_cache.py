"""Rendered pages of boards, kept in this process. Callers check access first."""

import threading
from collections.abc import Callable, Hashable
from typing import NamedTuple

# What an entry weighs beside its content, so that many tiny pages fill the cache too.
OVERHEAD_BYTES = 1000


class Rendered(NamedTuple):
    total: int
    content: bytes


class PageCache:
    """Holds one version of each page, and forgets the longest-kept pages when it is full."""

    def __init__(self, max_bytes: int) -> None:
        self._free_bytes = max_bytes
        self._pages: dict[Hashable, tuple[str, Rendered]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, version: str, render: Callable[[], Rendered]) -> Rendered:
        kept = self._pages.get(key)
        if kept and kept[0] == version:
            return kept[1]
        page = render()
        with self._lock:
            self._forget(key)
            self._pages[key] = version, page
            self._free_bytes -= len(page.content) + OVERHEAD_BYTES
            while self._free_bytes < 0:
                self._forget(next(iter(self._pages)))
        return page

    def _forget(self, key: Hashable) -> None:
        if kept := self._pages.pop(key, None):
            self._free_bytes += len(kept[1].content) + OVERHEAD_BYTES
