"""What an idle site holds, and what a huge upload or download adds to a web process."""

import asyncio
from collections.abc import Awaitable
from pathlib import Path

from benchmarks.client import Client, form
from benchmarks.contests import Contest
from benchmarks.deployments import Site
from benchmarks.report import report

IDLE_MB, ADDED_MB = 600, 50
UPLOAD_BYTES, DOWNLOAD_BYTES = 499_000_000, 5_000_000_000


def held_megabytes(site: Site) -> float:
    """Memory that processes share counts once, where the system can tell."""
    readings = (process.memory_full_info() for process in site.processes())
    return sum(getattr(reading, "pss", reading.rss) for reading in readings) / 1e6


async def report_growth(site: Site, work: str, transfer: Awaitable[object]) -> None:
    before = {process: process.memory_info().rss for process in site.processes("web")}
    task, added = asyncio.ensure_future(transfer), 0.0
    while not task.done():
        await asyncio.sleep(0.01)
        added = max(added, *((process.memory_info().rss - rss) / 1e6 for process, rss in before.items()))
    await task
    report(work, f"adds {added:.0f} MB", added < ADDED_MB)


async def send_zeros(client: Client, file: Path, size: int, address: str, headers: dict[str, str]) -> None:
    with file.open("w+b") as content:
        content.truncate(size)
        await client.send("POST", address, headers, data=form(content, file.name))


async def download(client: Client, address: str, headers: dict[str, str]) -> None:
    async with client.session.get(address, headers=headers) as response:
        assert sum([len(chunk) async for chunk in response.content.iter_any()]) == DOWNLOAD_BYTES


async def run(site: Site) -> None:
    has_target = not site.servers
    site.settle()
    report("Idle, just started", f"{(held := held_megabytes(site)):.0f} MB", held < IDLE_MB if has_target else None)
    contest = Contest(site, 20, 100)
    player, file = contest.players[0], site.folder / "zeros.bin"
    async with Client(site) as client:
        await asyncio.gather(*(client.submit(contest, it, contest.entries[0].read_bytes()) for it in contest.players))
        await client.rate([(f"{contest.pages}leaderboard/", player.browser)], 200, 1)
        site.settle()
        report("Idle, after use", f"{(held := held_megabytes(site)):.0f} MB", held < IDLE_MB if has_target else None)
        upload = send_zeros(client, file, UPLOAD_BYTES, f"{contest.api}submissions/", player.api)
        await report_growth(site, "A 500 MB upload", upload)
        await send_zeros(client, file, DOWNLOAD_BYTES, f"{contest.api}files/", contest.host.api)
        address = f"{contest.api}files/{file.name}/download/"
        await report_growth(site, "A 5 GB download", download(client, address, player.api))
