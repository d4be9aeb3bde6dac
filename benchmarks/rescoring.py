"""A corrected solution: the processor time of the whole site against that of the usual script."""

import time

from sklearn.metrics import roc_auc_score

from benchmarks.client import Client, form, until
from benchmarks.contests import Contest
from benchmarks.deployments import Site
from benchmarks.report import report
from benchmarks.scoring import usual_script

TEAMS, SUBMISSIONS, ROWS = 100, 2000, 50_000
GAIN = 5


def script_seconds(contest: Contest) -> float:
    start = time.process_time()
    for entry in contest.entries:
        usual_script(contest.solution, entry, roc_auc_score)
    return (time.process_time() - start) / len(contest.entries)


async def measure(site: Site, ids: str) -> None:
    contest = Contest(site, TEAMS, SUBMISSIONS, rows=ROWS, ids=ids)
    corrected, path = contest.solution.read_bytes().replace(b",0,", b",1,", 10), f"{contest.api}solution/"
    script = script_seconds(contest)
    async with Client(site) as client:

        async def in_force() -> bool:
            return (await client.get(path, contest.host.api)).json["in_force"]

        used, start = site.cpu_seconds(), time.perf_counter()
        assert not (await client.send("PUT", path, contest.host.api, data=form(corrected))).json["in_force"]
        await until(in_force, pause=0.5)
        ours, elapsed = (site.cpu_seconds() - used) / SUBMISSIONS, time.perf_counter() - start
    script = (script + script_seconds(contest)) / 2
    figure = f"{elapsed:.0f} s; {ours * 1e3:.1f} ms of a core each, the script {script * 1e3:.1f}: {script / ours:.1f}x"
    report(f"2,000 submissions of 50,000 rows, {ids} ids", figure, script / ours >= GAIN)


async def run(site: Site) -> None:
    for ids in ("integer", "text"):
        await measure(site, ids)
