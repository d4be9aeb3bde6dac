"""A page of the board against a bare view, changed and unchanged, and the whole board just after a change."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle
from statistics import median

from benchmarks.client import Client
from benchmarks.contests import KAGGLE_SUBMISSIONS, KAGGLE_TEAMS, Contest, Headers, Person
from benchmarks.deployments import Site
from benchmarks.report import report

ROUNDS, TURN_SECONDS = 3, 1.0
SCORES_A_SECOND = 2
READERS = 200
WHOLE_BOARD_SECONDS = 0.020


@dataclass(frozen=True)
class Door:
    name: str
    path: str
    bare: str
    credentials: Callable[[Person], Headers]
    polled: bool = True


def doors(contest: Contest) -> list[Door]:
    api, page = f"/bare/api/{contest.slug}/", f"/bare/page/{contest.slug}/"
    return [
        Door("JSON, signed in", f"{contest.api}leaderboard/", api, lambda person: person.api),
        Door("JSON, visitor", f"{contest.api}leaderboard/", api, lambda person: {}),
        Door("HTML as polled, signed in", f"{contest.pages}leaderboard/rows/", page, lambda person: person.browser),
        Door("HTML as polled, visitor", f"{contest.pages}leaderboard/rows/", page, lambda person: {}),
        Door("HTML in its frame, signed in", f"{contest.pages}leaderboard/", page, lambda it: it.browser, False),
        Door("HTML in its frame, visitor", f"{contest.pages}leaderboard/", page, lambda person: {}, False),
    ]


async def compare(client: Client, contest: Contest, door: Door, status: int, target: float) -> None:
    readers = [door.credentials(player) for player in contest.players[:READERS]]
    asked = readers
    if status == 304:
        asked = [own | {"If-None-Match": (await client.get(door.path, own)).headers["ETag"]} for own in readers]
    ours, bare = [], []
    for _ in range(ROUNDS):
        bare.append(await client.rate([(door.bare, own) for own in readers], 200, TURN_SECONDS))
        ours.append(await client.rate([(door.path, own) for own in asked], status, TURN_SECONDS))
    ratio = sum(ours) / sum(bare)
    figure = f"{sum(ours) / ROUNDS:5.0f}/s, bare {sum(bare) / ROUNDS:5.0f}/s: {ratio:.2f}"
    report(f"{door.name}, {'unchanged' if status == 304 else 'scores arriving'}", figure, ratio >= target)


async def keep_scoring(client: Client, contest: Contest, done: asyncio.Event) -> tuple[int, int]:
    """Return how many scores arrived, and how many of them the board lacked once they were reported."""
    scores = stale = 0
    for player, entry in zip(contest.players, cycle(contest.entries)):
        if done.is_set():
            break
        pause = asyncio.create_task(asyncio.sleep(1 / SCORES_A_SECOND))
        before = (await client.get(f"{contest.api}leaderboard/mine/", player.api)).json
        await client.submit(contest, player, entry.read_bytes())
        after = (await client.get(f"{contest.api}leaderboard/mine/", player.api)).json
        page = (await client.get(f"{contest.api}leaderboard/?page={(after['rank'] - 1) // 50 + 1}")).json
        scores += 1
        stale += after["entries"] != before["entries"] + 1 or after not in page["results"]
        await pause
    return scores, stale


async def whole_board(client: Client, contest: Contest) -> None:
    times = []
    for player, entry in zip(contest.players, contest.entries[:21], strict=False):
        await client.submit(contest, player, entry.read_bytes())
        reply = await client.get(f"{contest.api}leaderboard/?page_size=100000", player.api)
        assert len(reply.json["results"]) == KAGGLE_TEAMS
        times.append(reply.seconds)
    report("The whole board just after a change", f"{median(times) * 1e3:.1f} ms", median(times) <= WHOLE_BOARD_SECONDS)


async def run(site: Site) -> None:
    contest, done = Contest(site, KAGGLE_TEAMS, KAGGLE_SUBMISSIONS), asyncio.Event()
    async with Client(site) as client:
        for door in doors(contest):
            await client.rate([(door.path, door.credentials(contest.players[0]))], 200, 0.3)
            if door.polled:
                await compare(client, contest, door, 304, 0.75)
        scoring = asyncio.create_task(keep_scoring(client, contest, done))
        for door in doors(contest):
            await compare(client, contest, door, 200, 0.5)
        done.set()
        scores, stale = await scoring
        report("Boards that lacked a reported score", f"{stale} of {scores}", not stale)
        await whole_board(client, contest)
