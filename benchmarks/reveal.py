"""From the judge's click to the first page of the final board."""

from benchmarks.client import Client
from benchmarks.contests import KAGGLE_SUBMISSIONS, KAGGLE_TEAMS, Contest
from benchmarks.deployments import Site
from benchmarks.report import report

LIMIT_SECONDS = 2


async def run(site: Site) -> None:
    contest = Contest(site, KAGGLE_TEAMS, KAGGLE_SUBMISSIONS)
    async with Client(site) as client:
        await client.send("POST", f"{contest.api}close/", contest.host.api)
        reveal = await client.send("POST", f"{contest.api}reveal/", contest.host.api)
        page = await client.get(f"{contest.pages}leaderboard/", contest.players[0].browser)
    assert b"Final results" in page.body
    figure = f"{reveal.seconds:.2f} s, and {page.seconds:.2f} s for the first page"
    report("Reveal straight after the close", figure, reveal.seconds + page.seconds < LIMIT_SECONDS)
