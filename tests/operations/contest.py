"""A competition on a running site, played over REST."""

import itertools
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import requests

from tests.services import wait_for

# Under MAE, a file of one value scores that value on both boards.
SOLUTION = "id,y,Usage\n1,0,Public\n2,0,Public\n3,0,Private\n4,0,Private\n"


def file_of(value):
    return "id,y\n" + "".join(f"{row},{value}\n" for row in range(1, 5))


class Contest:
    def __init__(self, site, teams=3):
        self.url, self.slug = site.url, f"c{uuid.uuid4().hex[:8]}"
        names = [f"{self.slug}-{number}" for number in range(teams + 1)]
        self.organizer, *self.teams = site.addusers(*names, organizer=True)
        now = datetime.now(UTC)
        dates = {"starts_at": (now - timedelta(hours=1)).isoformat(), "ends_at": (now + timedelta(days=1)).isoformat()}
        settings = {"slug": self.slug, "title": "Drill", "metric": "mae", "access": "open", "daily_limit": 10_000}
        self.call("POST", "/competitions/", json=settings | dates)
        self.call("PUT", "solution/", files={"file": ("solution.csv", SOLUTION)})
        self.call("POST", "launch/")
        for team in self.teams:
            self.call("POST", "join/", team, json={"accept_rules": True})
        # What the site has acknowledged: the team and the score that each submission must get, by id.
        self.sent = {}
        self._values = itertools.count(1000)

    def request(self, method, path, user=None, url=None, headers=None, **options):
        path = path if path.startswith("/") else f"/competitions/{self.slug}/{path}"
        headers = {"Authorization": f"Bearer {(user or self.organizer).token}", **(headers or {})}
        return requests.request(method, f"{url or self.url}/api/v1{path}", headers=headers, timeout=30, **options)

    def call(self, *arguments, **options):
        reply = self.request(*arguments, **options)
        assert reply.ok, reply.text
        return reply

    def upload(self, team, value=None, **options):
        value = value or next(self._values)
        reply = self.request("POST", "submissions/", team, files={"file": ("p.csv", file_of(value))}, **options)
        if reply.status_code == 201:
            self.sent[reply.json()["id"]] = (team, value)
        return reply

    @contextmanager
    def burst(self, urls=(None,)):
        """Every team keeps uploading, from a little before the block to a little after. Yields the replies."""
        over, replies = threading.Event(), []

        def keep_uploading(team):
            for url in itertools.cycle(urls):
                if over.wait(0.1):
                    return
                with suppress(requests.RequestException):
                    replies.append(self.upload(team, url=url))

        threads = [threading.Thread(target=keep_uploading, args=(team,)) for team in self.teams]
        for thread in threads:
            thread.start()
        try:
            self.await_uploads()
            yield replies
            self.await_uploads()
        finally:
            over.set()
            for thread in threads:
                thread.join()

    def await_uploads(self, count=10):
        goal = len(self.sent) + count
        wait_for(lambda: len(self.sent) >= goal)

    def submissions(self, user=None):
        found = []
        for page in itertools.count(1):
            reply = self.call("GET", "submissions/", user, params={"page": page, "page_size": 100}).json()
            found += reply["results"]
            if not reply["next"]:
                return {submission["id"]: submission for submission in found}

    def await_scores(self, seconds=60):
        def none_pending():
            time.sleep(0.2)
            return not self.call("GET", "submissions/", params={"status": "pending"}).json()["count"]

        wait_for(none_pending, seconds)

    def board(self, name):
        rows = self.call("GET", "leaderboard/", self.teams[0], params={"board": name}).json()["results"]
        return [(row["team"], row["score"], row["entries"]) for row in rows]

    def assert_nothing_lost(self, failed=()):
        """Within a minute every acknowledged upload has its score and counts once. Then the results are revealed."""
        self.await_scores()
        expected = []
        for team in self.teams:
            own = self.submissions(team)
            for number, (sender, value) in self.sent.items():
                if sender is team:
                    outcome = ("failed", None) if number in failed else ("scored", value)
                    assert (own[number]["status"], own[number]["public_score"]) == outcome
            # An upload may be recorded although its acknowledgement was lost.
            scores = [it["public_score"] for it in own.values() if it["id"] not in failed]
            assert len(set(scores)) == len(scores)
            assert self.call("GET", "quota/", team).json()["used_in_all"] == len(scores)
            expected.append((team.username, min(scores), len(scores)))
        expected.sort(key=lambda row: row[1])
        assert self.board("public") == expected
        self.call("POST", "close/")
        if failed:
            assert self.request("POST", "reveal/").json()["code"] == "unscored_submissions"
            for number in failed:
                self.call("POST", f"/submissions/{number}/waive/")
        # An upload that a killed process was storing holds the reveal for up to a minute.
        wait_for(lambda: self.request("POST", "reveal/").ok or time.sleep(1), 65)
        assert self.board("private") == expected
