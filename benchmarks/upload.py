"""From the first byte of an upload to its visible score, against the usual script alone."""

import time
from statistics import median

from sklearn.metrics import roc_auc_score

from benchmarks.client import Client
from benchmarks.contests import Contest
from benchmarks.deployments import Site
from benchmarks.report import report
from benchmarks.scoring import usual_script

ROUNDS = 7
SMALL_SECONDS = 0.1


async def measure(site: Site, contest: Contest, shuffled: bool) -> tuple[float, float]:
    ours, script = [], []
    async with Client(site) as client:
        for player in contest.players:
            entry = contest.new_entry("upload.csv", shuffled)
            content, start = entry.read_bytes(), time.perf_counter()
            public, _ = usual_script(contest.solution, entry, roc_auc_score)
            script.append((sent := time.perf_counter()) - start)
            submission = await client.submit(contest, player, content)
            ours.append(time.perf_counter() - sent)
            assert abs(submission["public_score"] - public) < 1e-5
    return median(ours), median(script)


async def run(site: Site) -> None:
    large = Contest(site, ROUNDS, 0, rows=500_000, ids="text", files=0)
    for shuffled in (False, True):
        ours, script = await measure(site, large, shuffled)
        figure = f"{ours * 1e3:.0f} ms, the script {script * 1e3:.0f} ms: {ours / script:.2f}"
        report(f"500,000 rows with text ids, {'shuffled' if shuffled else 'in order'}", figure, ours <= script / 2)
    ours, _ = await measure(site, Contest(site, 3 * ROUNDS, 0, files=0), shuffled=False)
    report("1,000 rows", f"{ours * 1e3:.0f} ms", ours <= SMALL_SECONDS)
