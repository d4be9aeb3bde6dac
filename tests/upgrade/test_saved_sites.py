"""What each release stored opens whole today."""

import json

import pytest

from tests.services import Installation, wait_for
from tests.upgrade.save_site import SITES
from tests.upgrade.visits import PASSWORD, Visits, predictions


def within(today, then):
    """Today's reply without the fields that have been added since."""
    if isinstance(today, dict) and isinstance(then, dict):
        return {name: within(today[name], value) for name, value in then.items() if name in today}
    if isinstance(today, list) and isinstance(then, list) and len(today) == len(then):
        return list(map(within, today, then))
    return today


@pytest.mark.parametrize("release", ["0.1.0"])
@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def test_a_saved_site_shows_all_that_it_showed_and_goes_on_working(release, database, request, start_site, tmp_path):
    place = {"PODIUM_DATA_DIR": tmp_path / "data"}
    if database == "postgresql":
        place["DATABASE_URL"] = request.getfixturevalue("postgres_url")
    with Installation(**place) as empty:
        empty.run("restore", SITES / f"{release}.zip")
    notes = json.loads((SITES / f"{release}.json").read_text())
    visits = Visits(start_site(**place), notes["tokens"])

    for who, path, then in notes["replies"]:
        assert within(visits.read(who, path), then) == then, path
    assert "Sign out" in visits.fill_in("/accounts/login/", login="first", password=PASSWORD).text
    # The stored compiled solutions, solution files and submissions all still serve.
    assert visits.submit("third", "finished", predictions(1))["private_score"] == 1
    assert visits.submit("third", "running", predictions(1))["public_score"] == 1
    visits.call("host", "PATCH", "competitions/running/solution/", json={"metric": "mse"})
    wait_for(
        lambda: [row["score"] for row in visits.read("host", "competitions/running/leaderboard/")["results"]] == [2, 8]
    )
