"""The first minutes of a hack-a-thon: everyone follows the join link, signs up, joins and downloads the data."""

import asyncio
import os
import random
import secrets

import numpy as np

from benchmarks.client import Client
from benchmarks.contests import Contest
from benchmarks.deployments import Site
from benchmarks.report import report

PEOPLE = 900
SECONDS = float(os.environ.get("OPENING_SECONDS", 300))


async def arrive(site: Site, contest: Contest, number: int, times: list[float]) -> int:
    """Return the size of the download."""
    await asyncio.sleep(random.uniform(0, SECONDS))
    async with Client(site, cookies=True) as client:

        async def fill_in(path: str, **values: str) -> None:
            times.append((await client.get(path)).seconds)
            csrf = next(cookie.value for cookie in client.session.cookie_jar if cookie.key == "csrftoken")
            reply = await client.send("POST", path, data={"csrfmiddlewaretoken": csrf, **values})
            assert reply.status == 302, f"{path} did not take the form."
            times.append(reply.seconds)

        for path in (f"/join/{contest.code}/", contest.pages):
            times.append((await client.get(path)).seconds)
        await fill_in("/accounts/signup/", username=f"guest{number}", password1=secrets.token_urlsafe())
        await fill_in(f"{contest.pages}join/", accept_rules="on")
        times.append((await client.get(f"{contest.pages}data/")).seconds)
        download = await client.get(f"{contest.pages}data/all.zip")
        assert download.body.startswith(b"PK")
        return len(download.body)


async def run(site: Site) -> None:
    contest, times = Contest(site, 0, 0, rows=200_000, files=0), []
    random.seed(0)
    async with Client(site) as client:
        await client.send("PATCH", contest.api, contest.host.api, json={"access": "code"})
        used = site.cpu_seconds()
        arrivals = (arrive(site, contest, number, times) for number in range(PEOPLE))
        outcomes = await asyncio.gather(*arrivals, return_exceptions=True)
        used = site.cpu_seconds() - used
        joined = (await client.get(f"{contest.api}dashboard/", contest.host.api)).json["people"]
    errors = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
    size = max((outcome for outcome in outcomes if isinstance(outcome, int)), default=0)
    report("Errors", f"{len(errors)} {errors[:1] or ''}", not errors)
    report(
        f"Joined in {SECONDS:.0f} s, each downloading {size / 1e6:.0f} MB", f"{joined} of {PEOPLE}", joined == PEOPLE
    )
    report("Pages and forms", f"median {np.median(times) * 1e3:.0f} ms, 95% {np.quantile(times, 0.95) * 1e3:.0f} ms")
    report("The site's processor time", f"{used / PEOPLE * 1e3:.0f} ms a person")
