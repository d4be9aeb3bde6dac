"""Readers share the rendered parts of the leaderboard page, and each still gets the right page."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from community import announcements
from competitions import editing, lifecycle, teams
from podium.web import board_parts
from tests.builders import join, make_competition, submit

pytestmark = pytest.mark.django_db
ROWS = "/competitions/shared/leaderboard/rows/"


@pytest.fixture(autouse=True)
def nothing_expires(monkeypatch):
    monkeypatch.setattr(board_parts, "KEPT_SECONDS", float("inf"))


@pytest.fixture
def host():
    return make_competition(slug="shared", decimals=1)


def browser(viewer):
    client = Client()
    client.force_login(viewer.user)
    return client


def shown(client):
    return re.findall(r'<bdi>(.*?)</bdi>.*?score">([\d.]+)', client.get(ROWS).text, re.DOTALL)


def test_each_reader_finds_their_own_row_marked_and_no_other(host):
    ada, bob = join(host), join(host)
    submit(ada, 1)
    submit(bob, 2)
    for client, own in (browser(ada), [ada.team_id]), (browser(bob), [bob.team_id]), (Client(), []):
        html = client.get(ROWS).text
        assert list(map(int, re.findall(r'id="team-(\d+)" class="own"', html))) == own
        assert ("Your team is ranked" in html) == bool(own)


def test_every_change_shows_at_once(host):
    ada, bob, visitor = join(host, "ada"), join(host, "bob"), Client()
    submit(ada, 2)
    assert shown(visitor) == [("ada", "2.0")]
    submit(bob, 1)
    assert shown(visitor) == [("bob", "1.0"), ("ada", "2.0")]
    teams.update_team(ada, name="Lovelace")
    assert shown(visitor) == [("bob", "1.0"), ("Lovelace", "2.0")]
    editing.update_settings(host, decimals=2)
    assert shown(visitor) == [("bob", "1.00"), ("Lovelace", "2.00")]
    editing.update_settings(host, access="code")
    assert visitor.get(ROWS).status_code == 404


def test_a_poll_tells_of_announcements_and_of_the_close(host):
    def news():
        reply = Client().get(ROWS)
        return reply["Announcements-Version"], reply["Competition-Phase"]

    seen = [news()]
    submit(join(host))
    assert news() == seen[0]
    announcement = announcements.announce(host, "Lunch")
    seen.append(news())
    announcements.correct(host, announcement.pk, title="Dinner")
    seen.append(news())
    announcements.withdraw(host, announcement.pk)
    seen.append(news())
    lifecycle.close(host)
    assert len({*seen, news()}) == 5


def test_a_poll_reads_the_session_the_user_and_the_competition_and_writes_nothing(host):
    ada = join(host)
    submit(ada)
    client = browser(ada)
    etag = client.get(ROWS)["ETag"]
    for headers, status in ({}, 200), ({"If-None-Match": etag}, 304):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(ROWS, headers=headers).status_code == status
        assert [query["sql"].split()[0] for query in queries] == ["SELECT"] * 3
