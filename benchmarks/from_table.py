"""From the first byte of one labelled table to a launched competition, over REST."""

import time

import numpy as np

from benchmarks.client import Client, form
from benchmarks.contests import Contest
from benchmarks.deployments import Site
from benchmarks.report import report
from benchmarks.scoring import write_csv

ROWS, FEATURES = (1000, 1_000_000), 18
SECONDS = 120


async def run(site: Site) -> None:
    contest, random = Contest(site, 1, 0, files=0), np.random.default_rng(0)
    organizer = contest.host.api
    async with Client(site) as client:
        for rows in ROWS:
            features = {f"x{number}": random.normal(size=rows).round(4) for number in range(FEATURES)}
            target = (features["x0"] + random.normal(size=rows)).round(4)
            table = write_csv(contest.folder / "table.csv", {"id": np.arange(rows), **features, "y": target})
            draft = {"slug": f"rows-{rows}", "title": "A table", "target": "y"}
            dates = {"starts_at": "2020-01-01T00:00Z", "ends_at": "2199-01-01T00:00Z"}
            content, start = table.read_bytes(), time.perf_counter()
            reference = (await client.send("POST", "/api/v1/tables/", organizer, data=form(content))).json["reference"]
            await client.send("POST", f"/api/v1/tables/{reference}/competition/", organizer, json=draft | dates)
            await client.send("POST", f"/api/v1/competitions/{draft['slug']}/launch/", organizer)
            seconds = time.perf_counter() - start
            report(f"{rows:,} rows, {len(content) / 1e6:.1f} MB", f"{seconds:.1f} s", seconds < SECONDS)
