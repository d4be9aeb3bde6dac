"""Every address that answers GET, the common writes, the Kaggle commands and the `podium` commands, small and huge."""

import re
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.client import Client, Reply, form
from benchmarks.contests import KAGGLE_SUBMISSIONS, KAGGLE_TEAMS, Contest, Headers
from benchmarks.deployments import Site, deployed
from benchmarks.report import report
from tests.api.workstation import Workstation
from tests.services import Installation

SIZES = ((30, 600), (10 * KAGGLE_TEAMS, 10 * KAGGLE_SUBMISSIONS))
EXPORTS = ("public", "private", "members", "submissions")
SEARCHES = ("leaderboard/?q=team+1", "desk/teams/?q=team+1", "desk/submissions/?q=team+1", "discussion/?q=trees")
# A second try shows what caches leave; slower work gets only one.
REPEAT_UNDER_SECONDS = 1


class Survey:
    def __init__(self, site: Site, client: Client, contest: Contest) -> None:
        self.site, self.client, self.contest, self.player = site, client, contest, contest.players[0]
        self.figures: dict[str, tuple[float, str]] = {}

    def note(self, name: str, reply: Reply) -> None:
        self.figures[name.replace(self.contest.slug, "…")] = reply.seconds, reply.headers["Queries"]

    def clock(self, name: str, work: Callable[[], object]) -> None:
        start = time.perf_counter()
        work()
        self.figures[name] = time.perf_counter() - start, ""

    async def read_everything(self, stage: str, values: dict[str, Any]) -> None:
        routes = [route for route in self.site.run("routes").stdout.split() if "^" not in route]
        routes = [re.sub(r"<slug:name>", name, route) for route in routes for name in EXPORTS]
        for route in dict.fromkeys([*routes, *(f"/competitions/<slug:slug>/{search}" for search in SEARCHES)]):
            path = re.sub(r"<(?:\w+:)?(\w+)>", lambda part: str(values.get(part[1], "unknown")), route)
            for role, person in (("competitor", self.player), ("organizer", self.contest.host)):
                headers = person.api if path.startswith("/api/") else person.browser
                reply = await self.client.send("GET", path, headers, check=False)
                assert reply.status < 500, path
                if reply.status == 200:
                    again = await self.client.get(path, headers) if reply.seconds < REPEAT_UNDER_SECONDS else reply
                    self.note(f"{stage}, {role}: {re.sub(r'<[^>]+>', '…', route)}", again)

    async def write(self, method: str, path: str, headers: Headers, **options: Any) -> Any:
        reply = await self.client.send(method, path, headers, **options)
        self.note(f"{method} {re.sub(r'/[0-9]+/', '/…/', path)}", reply)
        return reply.body and reply.json

    async def take_part(self) -> dict[str, Any]:
        """Return the values that fill in the addresses."""
        contest, own, (other, third) = self.contest, self.player.api, self.contest.players[1:3]
        api, entry = contest.api, contest.entries[0].read_bytes()
        scored = await self.client.submit(contest, self.player, entry)
        await self.write("POST", f"{api}submissions/", own, data=form(entry))
        await self.write("PATCH", f"/api/v1/submissions/{scored['id']}/", own, json={"final": True})
        await self.write("PATCH", f"{api}team/", own, json={"name": "Renamed"})
        invitation = await self.write("POST", f"{api}invitations/", own, json={"username": other.name})
        await self.write("POST", f"{api}invitations/{invitation['id']}/accept/", other.api)
        await self.write("POST", f"{api}topics/", own, json={"title": "A question", "body": "Why?"})
        await self.write("POST", f"{api}announcements/", contest.host.api, json={"title": "News"})
        await self.write("PATCH", api, contest.host.api, json={"decimals": 4})
        for ruling in ("disqualify", "reinstate"):
            await self.write("POST", f"{api}teams/{third.team}/{ruling}/", contest.host.api, json={"reason": "A test"})
        ids = {"id": scored["id"], "submission_id": scored["id"], "team_id": self.player.team, "topic_id": 1}
        return {"slug": contest.slug, "username": self.player.name, "name": "train.csv", **ids}

    async def use_kaggle(self, submission_id: int) -> None:
        computer = Workstation(self.site.folder / "computer", self.site.url, PODIUM_TOKEN=self.player.token)
        computer.write("podium_kaggle.py", (await self.client.get("/api/v1/podium_kaggle.py")).body)
        slug = self.contest.slug
        commands = {
            **{name: [name, slug] for name in ("files", "download", "submissions", "submission-limits")},
            **{name: [name, submission_id] for name in ("submission", "submission-download")},
            **{f"leaderboard {flag}": ["leaderboard", slug, flag] for flag in ("--show", "--download")},
            "list": ["list"],
            "pages": ["pages", "-c", slug],
            "submit": ["submit", slug, "-f", self.contest.entries[1], "-m", "A try"],
        }
        for name, arguments in commands.items():
            self.clock(f"kaggle competitions {name}", partial(computer.kaggle, "competitions", *arguments))

    def use_commands(self) -> None:
        contest, archive = self.contest, self.site.folder / "backup.zip"
        score = ["score", "--metric", "auc", "--solution", contest.solution, contest.entries[0]]
        for arguments in (["adduser", "newcomer"], score, ["doctor"], ["migrate"], ["rebuild"], ["backup", archive]):
            self.clock(f"podium {arguments[0]}", partial(self.site.run, *arguments))
        with Installation() as empty:
            self.clock("podium restore", partial(empty.run, "restore", archive))


async def figures_at(deployment: str, teams: int, submissions: int) -> dict[str, tuple[float, str]]:
    with deployed(deployment, BENCHMARK_QUERIES="true") as site:
        contest = Contest(site, teams, submissions)
        async with Client(site) as client:
            survey = Survey(site, client, contest)
            values = await survey.take_part()
            await survey.read_everything("open", values)
            await survey.use_kaggle(values["id"])
            for step in ("close", "reveal"):
                site.settle()
                await survey.write("POST", f"{contest.api}{step}/", contest.host.api)
            site.settle()
            await survey.read_everything("revealed", values)
            survey.use_commands()
        return survey.figures


async def run(deployment: str) -> None:
    small, huge = [await figures_at(deployment, *size) for size in SIZES]
    report("Slowest first", f"{SIZES[0][0]:>7} teams (queries) {SIZES[1][0]:>7,} teams (queries)")
    for name in sorted(huge.keys() & small.keys(), key=huge.__getitem__, reverse=True):
        report(f"{name:80}", " ".join(f"{ms * 1e3:8.1f} ms {count:>5}" for ms, count in (small[name], huge[name])))
