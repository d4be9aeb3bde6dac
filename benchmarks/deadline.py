"""The last minute of a hack-a-thon: every team watches the board, and uploads once at a random moment."""

import asyncio
import random
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

import numpy as np

from benchmarks.client import Client, form, until
from benchmarks.contests import Contest, Headers, Person
from benchmarks.deployments import Site
from benchmarks.report import report

TEAMS, ROWS, SECONDS = 900, 50_000, 60
# All that an open leaderboard page asks for again and again, and the seconds between.
POLLS = {"leaderboard/rows/?board=public": 5, "leaderboard/leaders/": 30}
# What it asks for once, and after how many seconds. From then on the board's poll stands in for the announcements'.
ON_OPENING = ((0, "leaderboard/"), (0, "leaderboard/leaders/"), (4, "announcements/latest/"))
# The pages are opened over these seconds, before the uploads begin.
OPENING_SECONDS = 30
# The last upload starts this long before the deadline, so a slow site makes it late.
MARGIN_SECONDS = 0.5
SCORED_WITHIN, PAGE_SECONDS = 5, 0.2


@dataclass
class Rush:
    site: Site
    contest: Contest
    deadline: float
    loads: list[float] = field(default_factory=list)
    uploads: list[float] = field(default_factory=list)

    async def watch(self, player: Person) -> None:
        opened = self.deadline - SECONDS - random.uniform(0, OPENING_SECONDS)
        end, known = self.deadline + SCORED_WITHIN, dict[str, Headers]()
        polls = [(due, path) for path, pause in POLLS.items() for due in np.arange(opened + pause, end, pause)]
        async with Client(self.site) as client:
            for due, path in sorted([*polls, *((opened + pause, path) for pause, path in ON_OPENING)]):
                await asyncio.sleep(due - time.time())
                reply = await client.get(self.contest.pages + path, known.get(path, player.browser))
                # From when it was due, so that a slow load cannot hide the next.
                if due > self.deadline - SECONDS:
                    self.loads.append(time.time() - due)
                if etag := reply.headers.get("ETag"):
                    known[path] = player.browser | {"If-None-Match": etag}

    async def upload(self, player: Person, content: bytes) -> None:
        await asyncio.sleep(self.deadline - random.uniform(MARGIN_SECONDS, SECONDS) - time.time())
        # Each team's file differs, if only in its last digits.
        own = b"%b,0.%d\n" % (content.rpartition(b",")[0], player.team)
        async with Client(self.site) as client:
            reply = await client.send("POST", f"{self.contest.api}submissions/", player.api, data=form(own))
        self.uploads.append(reply.seconds)

    async def scoring_delay(self, client: Client) -> float:
        async def all_scored() -> bool:
            pending = await client.get(f"{self.contest.api}submissions/?status=pending", self.contest.host.api)
            return not pending.json["count"]

        await asyncio.sleep(self.deadline - time.time())
        await until(all_scored, pause=0.25)
        return time.time() - self.deadline


async def run(site: Site) -> None:
    earlier = 10 * TEAMS
    contest = Contest(site, TEAMS, earlier, rows=ROWS)
    contents = [entry.read_bytes() for entry in contest.entries]
    rush = Rush(site, contest, time.time() + OPENING_SECONDS + SECONDS + 1)
    random.seed(0)
    async with Client(site) as client:
        ends_at = datetime.fromtimestamp(rush.deadline, UTC).isoformat()
        await client.send("PATCH", contest.api, contest.host.api, json={"ends_at": ends_at})
        used, delay = site.cpu_seconds(), asyncio.create_task(rush.scoring_delay(client))
        uploads = (rush.upload(player, random.choice(contents)) for player in contest.players)
        outcomes = await asyncio.gather(*map(rush.watch, contest.players), *uploads, return_exceptions=True)
        await delay
        used = site.cpu_seconds() - used
        board = (await client.get(f"{contest.api}leaderboard/?page_size={TEAMS}")).json["results"]
    errors, counted = list(filter(None, outcomes)), sum(row["entries"] for row in board) - earlier
    typical, slow = np.quantile(rush.loads, [0.5, 0.95])
    report("Errors", f"{len(errors)} {errors[:1] or ''}", not errors)
    report("Uploads counted", f"{counted} of {TEAMS}", counted == TEAMS)
    report("All scored", f"{delay.result():.1f} s after the deadline", delay.result() <= SCORED_WITHIN)
    report(
        f"{len(rush.loads):,} page loads",
        f"median {typical * 1e3:.0f} ms, 95% {slow * 1e3:.0f} ms",
        slow < PAGE_SECONDS,
    )
    report("Uploads acknowledged", f"95% in {np.quantile(rush.uploads, 0.95) * 1e3:.0f} ms")
    report("The site's processor time", f"{used:.0f} s")
