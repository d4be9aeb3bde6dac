"""A three-hour hack-a-thon with 900 people behind one address, watched on a projector."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
import requests
from playwright.sync_api import expect

from tests.browser.people import text_file
from tests.builders import SOLUTION, predictions
from tests.services import wait_for

PEOPLE = 900


@pytest.mark.slow
def test_900_people_join_by_code_and_all_are_ranked(start_site, visit):
    site = start_site()
    organizer = visit(site, timezone_id="UTC").set_password(site.adduser("host", organizer=True))
    organizer.go("/competitions/new/")
    organizer.fill(title="Sprint", metric="mae", ends_at=f"{datetime.now(UTC) + timedelta(hours=3):%Y-%m-%dT%H:%M}")
    organizer.press("Create the draft")
    organizer.choose(text_file(SOLUTION))
    organizer.press("Save the solution")
    organizer.follow("Settings")
    organizer.fill(hourly_limit=1)
    organizer.press("Save the settings")
    organizer.follow("Dashboard")
    organizer.press("Launch")
    code = organizer.page.locator("#join-link").inner_text().split("/")[-2]
    organizer.follow("Leaderboard")
    organizer.follow("Projector view")

    accounts = site.addusers(*(f"person{number}" for number in range(1, PEOPLE + 1)))

    def call(number, method, path, **options):
        headers = {"Authorization": f"Bearer {accounts[number - 1].token}"}
        address = f"{site.url}/api/v1/competitions/sprint/{path}"
        return requests.request(method, address, headers=headers, timeout=60, **options)

    def take_part(number):
        joined = call(number, "POST", "join/", json={"accept_rules": True, "code": code})
        file = {"file": predictions(number, PEOPLE + 1 - number)}
        return joined.status_code, call(number, "POST", "submissions/", files=file).status_code

    with ThreadPoolExecutor(30) as crowd:
        assert set(crowd.map(take_part, range(1, PEOPLE + 1))) == {(201, 201)}
    assert take_part(1) == (409, 429)
    wait_for(lambda: call(1, "GET", "leaderboard/").json()["count"] == PEOPLE, 120)
    organizer.sees("900 teams")
    expect(organizer.page.locator(".leaders bdi")).to_have_text([f"person{number}" for number in range(1, 11)])

    organizer.go("/competitions/sprint/desk/")
    organizer.press("Close now")
    organizer.follow("Judging")
    organizer.press("Reveal now")
    final = call(1, "GET", f"leaderboard/?board=private&page_size={PEOPLE}").json()["results"]
    assert [row["team"] for row in final] == [f"person{number}" for number in range(PEOPLE, 0, -1)]
    assert final[0]["rank_change"] == PEOPLE - 1
