"""The commands on the Submit page and in the manual, run as shown against a running site."""

import json
import re
import uuid

import pytest
from django.test import RequestFactory

from competitions.models import Competition
from podium.api.snippets import submit_snippets
from tests.api.remote import Remote
from tests.api.workstation import Workstation
from tests.builders import SOLUTION, predictions
from tests.services import CHECKOUT, find_program


@pytest.fixture(scope="module")
def accounts(live_site):
    return live_site.addusers("snippet-host", "snippet-player", organizer=True)


@pytest.fixture
def player(live_site, accounts, tmp_path):
    slug = f"snippets-{uuid.uuid4().hex[:8]}"
    host, player = (Remote(live_site, account, slug) for account in accounts)
    (tmp_path / "solution.csv").write_text(SOLUTION)
    host.launch("mae", tmp_path / "solution.csv", access="open")
    return player


@pytest.fixture
def computer(live_site, player, tmp_path):
    find_program("curl", "apt install curl")
    computer = Workstation(tmp_path / "home", live_site.url, PODIUM_TOKEN=player.token)
    computer.write("submission.csv", predictions(0.25, 3))
    return computer


@pytest.fixture
def snippets(live_site, player, settings):
    settings.PODIUM_URL = live_site.url
    return {it.key: it.code for it in submit_snippets(RequestFactory().get("/"), Competition(slug=player.slug))}


def printed_json(text):
    return [json.loads(part) for part in text.replace("}{", "}\n{").splitlines()]


def test_curl(player, computer, snippets):
    player.join()
    sent, listed = printed_json(computer.run("sh", "-ec", snippets["curl"]))
    assert [submission["id"] for submission in listed["results"]] == [sent["id"]]
    assert (sent["description"], player.outcome(sent["id"])["public_score"]) == ("First try", 0.25)


def test_python(player, computer, snippets):
    assert "accept its rules first" in computer.python(snippets["python"], status=1)
    player.join()
    assert computer.python(snippets["python"]) == "0.25\n"


@pytest.mark.slow
def test_kaggle_cli(player, computer, snippets):
    player.join()
    install, commands = snippets["kaggle"].split("\n", 1)
    assert install == "pip install kaggle six"
    assert "Public score: 0.25000" in computer.run("sh", "-ec", commands)
    assert (computer.folder / f"{player.slug}.zip").is_file()


def test_the_first_screen_of_the_manual(live_site, player, computer):
    commands = re.search(r"```sh\n(.*?)```", (CHECKOUT / "docs" / "api.md").read_text(), re.DOTALL)[1]
    filled_in = commands.replace("http://127.0.0.1:8000", live_site.url).replace("house-prices", player.slug)
    printed = computer.run("sh", "-ec", filled_in.replace("podium_…", player.token))
    _, sent, listed = printed_json(printed)
    assert listed["results"][0]["id"] == sent["id"]
    assert player.outcome(sent["id"])["public_score"] == 0.25
    assert (computer.folder / "data.zip").read_bytes().startswith(b"PK")
