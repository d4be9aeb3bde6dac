import math
import time
from dataclasses import dataclass

from django.core.cache import cache

from accounts.refusals import Refusal


@dataclass(frozen=True)
class Throttle:
    """At most `limit` recorded events for one key in each window of `seconds`."""

    name: str
    limit: int
    seconds: int
    message: str

    def check(self, key: object) -> None:
        if cache.get(self._counter(key), 0) >= self.limit:
            wait = math.ceil(self.seconds - time.time() % self.seconds)
            raise Refusal("throttled", f"{self.message} Try again in {wait} seconds.", 429, retry_after=wait)

    def record(self, key: object) -> None:
        counter = self._counter(key)
        cache.set(counter, cache.get(counter, 0) + 1, self.seconds)

    def _counter(self, key: object) -> str:
        return f"throttle:{self.name}:{key}:{int(time.time() // self.seconds)}"
