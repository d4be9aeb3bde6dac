"""The load generator. It shares the cores with the site, so it does little, and every loop has an end."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from json import loads
from typing import Any

import aiohttp

from benchmarks.contests import Contest, Headers, Person
from benchmarks.deployments import Site

PATIENCE_SECONDS = 300
CONNECTIONS = 16


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    seconds: float

    @property
    def json(self) -> Any:
        return loads(self.body)


class Client:
    """Connections of its own, kept alive as a browser's are."""

    def __init__(self, site: Site, cookies: bool = False) -> None:
        jar = aiohttp.CookieJar(unsafe=True) if cookies else aiohttp.DummyCookieJar()
        self.session = aiohttp.ClientSession(site.url, cookie_jar=jar, timeout=aiohttp.ClientTimeout(PATIENCE_SECONDS))

    async def __aenter__(self) -> "Client":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.session.close()

    async def send(
        self, method: str, path: str, headers: Headers | None = None, check: bool = True, **options: Any
    ) -> Reply:
        start = time.perf_counter()
        async with self.session.request(method, path, headers=headers, allow_redirects=False, **options) as response:
            body = await response.read()
        if check and response.status >= 400:
            raise RuntimeError(f"{method} {path} answered {response.status}: {body[:300]!r}")
        return Reply(response.status, response.headers, body, time.perf_counter() - start)

    async def get(self, path: str, headers: Headers | None = None) -> Reply:
        return await self.send("GET", path, headers)

    async def submit(self, contest: Contest, player: Person, content: bytes) -> dict[str, Any]:
        """Upload through the API, and return the submission once it shows its score."""
        sent = (await self.send("POST", f"{contest.api}submissions/", player.api, data=form(content))).json

        async def outcome() -> Any:
            submission = (await self.get(f"/api/v1/submissions/{sent['id']}/", player.api)).json
            return submission["status"] != "pending" and submission

        submission = await until(outcome, pause=0.01)
        if submission["status"] != "scored":
            raise RuntimeError(submission["error"])
        return submission

    async def rate(self, requests: Sequence[tuple[str, Headers]], status: int, seconds: float) -> float:
        """Replies a second, to these requests in turn, over busy connections."""
        turns, start = cycle(requests), time.perf_counter()

        async def keep_asking() -> int:
            count = 0
            while time.perf_counter() < start + seconds:
                path, headers = next(turns)
                if (reply := await self.get(path, headers)).status != status:
                    raise RuntimeError(f"{path} answered {reply.status}, not {status}.")
                count += 1
            return count

        return sum(await asyncio.gather(*(keep_asking() for _ in range(CONNECTIONS)))) / (time.perf_counter() - start)


def form(content: Any, name: str = "submission.csv") -> aiohttp.FormData:
    data = aiohttp.FormData()
    data.add_field("file", content, filename=name)
    return data


async def until(condition: Callable[[], Awaitable[Any]], pause: float) -> Any:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (value := await condition()):
            await asyncio.sleep(pause)
    return value
