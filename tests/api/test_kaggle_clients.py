"""The unmodified `kaggle` and `kagglehub` packages against a running site, on the Titanic data."""

import csv
import json
import uuid
import zipfile
from types import SimpleNamespace

import pytest
import requests

from tests.api.remote import Remote, expected_outcomes, zone_at_noon
from tests.api.workstation import Workstation


@pytest.fixture(scope="module")
def accounts(live_site):
    return live_site.addusers("kaggle-host", "kaggler", organizer=True)


@pytest.fixture
def titanic(live_site, accounts, shared_data, tmp_path):
    """An open competition, and a computer with the launcher and a token that can only submit."""
    folder, slug = shared_data / "titanic", f"titanic-{uuid.uuid4().hex[:8]}"
    host, player = (Remote(live_site, account, slug) for account in accounts)
    settings = {"access": "open", "daily_limit": 2, "rules": "No peeking.", "time_zone": zone_at_noon()}
    host.launch("accuracy", folder / "solution.csv", folder / "gender_submission.csv", **settings)
    token = player.call("POST", "me/tokens/", json={"name": "notebook", "scope": "submit"})["token"]
    computer = Workstation(tmp_path, live_site.url, PODIUM_TOKEN=token)
    computer.write("podium_kaggle.py", requests.get(f"{live_site.url}/api/v1/podium_kaggle.py", timeout=30).content)
    scores = {name: row for name, row in expected_outcomes(folder).items() if row["outcome"] == "score"}

    def score(name, split="public"):
        return f"{float(scores[name][split]):.5f}"

    yield SimpleNamespace(folder=folder, slug=slug, host=host, player=player, computer=computer, score=score)
    assert token not in live_site.log


def table(printed):
    return list(csv.DictReader(printed.strip().splitlines()))


@pytest.mark.slow
def test_every_competitor_command(titanic):
    folder, slug, home = titanic.folder, titanic.slug, titanic.computer.folder
    sample = (folder / "gender_submission.csv").read_bytes()

    def kaggle(*arguments, **options):
        return titanic.computer.kaggle("competitions", *arguments, **options)

    def submit(name, *flags, **options):
        return kaggle("submit", slug, "-f", folder / "entries" / name, "-m", f"Try {name}", *flags, **options)

    assert submit("plain.csv", status=1).strip() == "Join the competition and accept its rules first."
    titanic.player.join()

    assert "No peeking." in kaggle("pages", "-c", slug, "--content")
    sizes = {row["name"]: int(row["size"]) for row in table(kaggle("files", slug, "--csv"))}
    assert sizes["gender_submission.csv"] == len(sample)
    kaggle("download", slug, "-p", "all")
    with zipfile.ZipFile(home / "all" / f"{slug}.zip") as archive:
        assert (set(archive.namelist()), archive.read("gender_submission.csv")) == (set(sizes), sample)
    kaggle("download", slug, "-f", "gender_submission.csv", "-p", "one")
    assert (home / "one" / "gender_submission.csv").read_bytes() == sample

    refusal = submit("one-row-missing.csv", "--wait", status=1)
    (failed,) = titanic.player.call("GET", "./submissions/")["results"]
    assert failed["error"] in refusal
    assert failed["error"] in kaggle("submission", failed["id"])
    assert "1 submissions remaining" in submit("crlf.csv")
    assert f"Public score: {titanic.score('entries/plain.csv')}" in submit("plain.csv", "--wait")
    assert submit("plain.csv", status=1).startswith("Your team has reached its daily limit of 2.")
    assert "Submissions today: 2\nLifetime submissions: 2\nRemaining today: 0" in kaggle("submission-limits", slug)

    best, other, _ = table(kaggle("submissions", slug, "--csv"))
    assert (best["fileName"], best["description"], best["privateScore"]) == ("plain.csv", "Try plain.csv", "")
    kaggle("submission-download", other["ref"], "-p", "sent")
    assert (home / "sent" / "crlf.csv").read_bytes() == (folder / "entries" / "crlf.csv").read_bytes()
    (listed,) = table(kaggle("list", "--search", slug, "--csv"))
    assert (listed["ref"], listed["teamCount"], listed["userHasEntered"], listed["userRank"]) == (
        slug,
        "1",
        "True",
        "1",
    )
    (row,) = table(kaggle("leaderboard", slug, "--show", "--csv"))
    assert (row["teamName"], row["score"]) == ("kaggler", titanic.score("entries/plain.csv"))

    titanic.host.call("PATCH", "./", json={"late_daily_limit": 0})
    titanic.host.call("POST", "./close/")
    assert submit("plain.csv", status=1).startswith("Closed on ")
    titanic.host.call("POST", "./reveal/")
    kaggle("leaderboard", slug, "--download", "-p", "board")
    with zipfile.ZipFile(home / "board" / f"{slug}.zip") as archive:
        (row,) = table(archive.read(f"{slug}-private-leaderboard.csv").decode("utf-8-sig"))
    assert row["score"] == titanic.score("entries/plain.csv", "private")


def test_both_clients_in_a_notebook(titanic):
    titanic.player.join()
    entry = titanic.folder / "entries" / "shuffled-rows.csv"
    notebook = f"""
import json, podium_kaggle, kaggle, kagglehub
print(json.dumps([
    kagglehub.whoami(verbose=False)["username"],
    kagglehub.competition_download("{titanic.slug}"),
    kagglehub.competition_download("{titanic.slug}", "gender_submission.csv", force_download=True),
    kaggle.api.competition_submit({str(entry)!r}, "From a notebook", "{titanic.slug}", quiet=True).ref,
]))
"""
    token = titanic.computer.env["PODIUM_TOKEN"]
    printed = titanic.computer.python(notebook, typed=f"{token}\n", PODIUM_TOKEN="")
    name, folder, file, submission = json.loads(printed.splitlines()[-1])
    home, sample = titanic.computer.folder, (titanic.folder / "gender_submission.csv").read_bytes()
    assert name == "kaggler"
    assert (home / file).read_bytes() == (home / folder / "gender_submission.csv").read_bytes() == sample
    assert (home / folder / "sample_submission.csv").is_file()
    assert not (home / ".cache" / "kagglehub" / "competitions").exists(), "That is the cache of kaggle.com."
    assert titanic.player.outcome(submission)["public_score"] == float(titanic.score("entries/shuffled-rows.csv"))


def test_a_revoked_token_gets_our_sentence(titanic):
    printed = titanic.computer.kaggle("competitions", "list", status=1, PODIUM_TOKEN="podium_00ff")
    assert printed.startswith("This token is unknown, revoked or expired.")
