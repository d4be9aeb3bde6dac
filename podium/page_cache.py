"""Rendered parts of pages, as JSON or HTML, kept in this process. Callers check access first."""

import threading
from collections.abc import Callable, Hashable
from typing import NamedTuple

# What an entry weighs beside its content, so that many tiny pages fill the cache too.
OVERHEAD_BYTES = 1000
RENDERS_AT_ONCE = 16


class Rendered(NamedTuple):
    total: int
    content: bytes


class Fullness(NamedTuple):
    """In bytes, under the names that functools gives them."""

    maxsize: int
    currsize: int


class PageCache:
    """Holds one version of each page, and forgets the longest-kept pages when it is full."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = self._free_bytes = max_bytes
        self._pages: dict[Hashable, tuple[object, Rendered]] = {}
        self._lock = threading.Lock()
        self._turns = [threading.Lock() for _ in range(RENDERS_AT_ONCE)]

    def get(self, key: Hashable, version: object, render: Callable[[], Rendered]) -> Rendered:
        """All who ask for a page just after a change wait for one of them to render it."""
        if page := self._kept(key, version):
            return page
        with self._turns[hash(key) % RENDERS_AT_ONCE]:
            return self._kept(key, version) or self._keep(key, version, render())

    def cache_info(self) -> Fullness:
        return Fullness(self._max_bytes, self._max_bytes - self._free_bytes)

    def cache_clear(self) -> None:
        with self._lock:
            for key in list(self._pages):
                self._forget(key)

    def _kept(self, key: Hashable, version: object) -> Rendered | None:
        kept = self._pages.get(key)
        return kept[1] if kept and kept[0] == version else None

    def _keep(self, key: Hashable, version: object, page: Rendered) -> Rendered:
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


rendered_pages = PageCache(max_bytes=32_000_000)
