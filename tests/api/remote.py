"""Talking to a running site over HTTP, as a user's script does."""

import csv
from datetime import UTC, datetime, timedelta

import requests

from tests.services import wait_for


class Remote:
    def __init__(self, site, account, slug):
        self.api, self.slug, self.token = f"{site.url}/api/v1/", slug, account.token

    def send(self, method, path, **options):
        """ "./" stands for the competition."""
        url = self.api + path.replace("./", f"competitions/{self.slug}/", 1)
        return requests.request(method, url, headers={"Authorization": f"Bearer {self.token}"}, timeout=60, **options)

    def call(self, method, path, **options):
        reply = self.send(method, path, **options)
        assert reply.ok, reply.text
        return reply.json()

    def upload(self, method, path, file):
        return self.send(method, path, files={"file": (file.name, file.read_bytes())})

    def launch(self, metric, solution, *data_files, **settings):
        now = datetime.now(UTC)
        dates = {"starts_at": (now - timedelta(hours=1)).isoformat(), "ends_at": (now + timedelta(days=3)).isoformat()}
        self.call(
            "POST", "competitions/", json={"slug": self.slug, "title": self.slug, "metric": metric, **dates, **settings}
        )
        assert self.upload("PUT", "./solution/", solution).status_code == 200
        for file in data_files:
            assert self.upload("POST", "./files/", file).status_code == 201
        return self.call("POST", "./launch/")

    def join(self, **fields):
        return self.call("POST", "./join/", json={"accept_rules": True, **fields})

    def outcome(self, submission_id):
        def settled():
            submission = self.call("GET", f"submissions/{submission_id}/")
            return submission["status"] != "pending" and submission

        return wait_for(settled)


def zone_at_noon():
    """A time zone in which no daily limit resets during a test."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"


def expected_outcomes(folder):
    """The rows of a data set's expected.csv, by file."""
    with (folder / "expected.csv").open() as file:
        return {row["file"]: row for row in csv.DictReader(file)}
