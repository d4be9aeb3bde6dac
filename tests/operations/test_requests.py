"""What stands between a request and its view: limits, the proxy, logs and metrics."""

import io
import json
import logging

import pytest
from django.db import OperationalError
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from accounts.tokens import create_token
from competitions import storage
from podium import upload_limits
from podium.operations.logs import Formatter
from submissions.models import Submission
from tests import builders

pytestmark = pytest.mark.django_db


class Unread(io.BytesIO):
    def read(self, *_):
        raise AssertionError("The body was read.")


@pytest.fixture
def host():
    return builders.make_competition()


def bearer(user, scope="full"):
    return {"Authorization": f"Bearer {create_token(user, 'test', scope)[1]}"}


def post(path, user, stream, length, **headers):
    browser = Client(enforce_csrf_checks=True, headers={"Accept": "application/json", **headers})
    browser.cookies["csrftoken"] = "a" * 32
    if user:
        browser.force_login(user)
    body = {"wsgi.input": stream, "CONTENT_LENGTH": str(length), "CONTENT_TYPE": MULTIPART_CONTENT}
    return browser.generic("POST", path, HTTP_X_CSRFTOKEN="a" * 32, **body)


@pytest.mark.parametrize(
    ("who", "page", "megabytes", "status"),
    [
        ("visitor", "account_login", 2, 413),
        ("visitor", "submit", 2, 401),
        ("visitor", "desk_data", 2, 401),
        ("outsider", "submit", 26, 413),
        ("outsider", "from_table", 26, 403),
        ("competitor", "account", 26, 413),
        ("competitor", "submit", 501, 413),
        ("competitor", "desk_data", 26, 413),
        ("organizer", "desk_trials", 501, 413),
        ("organizer", "desk_solution", 501, 413),
        ("organizer", "from_table", 501, 413),
        ("organizer", "desk_data", 20_001, 413),
    ],
)
def test_large_bodies_are_refused_unread(host, who, page, megabytes, status):
    people = {"outsider": builders.make_user(), "competitor": builders.join(host).user, "organizer": host.user}
    path = reverse(page, args=[host.competition.slug] if page.startswith(("submit", "desk")) else [])
    assert post(path, people.get(who), Unread(), megabytes * 1_000_000).status_code == status


def test_the_api_refuses_large_bodies_unread(host):
    path = f"/api/v1/competitions/{host.competition.slug}/submissions/"
    assert post(path, None, Unread(), 30_000_000).status_code == 401
    assert post(path, None, Unread(), 501_000_000, **bearer(builders.join(host).user)).status_code == 413


@pytest.mark.parametrize("door", ["page", "api"])
@pytest.mark.parametrize(("cut", "owns_up", "taken"), [(0, True, 1), (9, False, 0), (90, False, 0), (90, True, 0)])
def test_only_a_whole_upload_is_taken(host, monkeypatch, door, cut, owns_up, taken):
    monkeypatch.setattr(upload_limits, "SIGNED_IN_BYTES", 1_000_000)
    user, slug = builders.join(host).user, host.competition.slug
    body = encode_multipart(BOUNDARY, {"file": builders.upload(builders.predictions(1, 1) + "\n" * 2_000_000)})
    sent = body[: len(body) - cut]
    path = reverse("submit", args=[slug]) if door == "page" else f"/api/v1/competitions/{slug}/submissions/"
    reply = post(path, user, io.BytesIO(sent), len(sent if owns_up else body), **bearer(user))
    assert (Submission.objects.count(), reply.status_code == 400) == (taken, not taken)


def test_uploads_leave_room_for_the_database(host, client, monkeypatch):
    user = builders.join(host).user
    monkeypatch.setattr(storage, "RESERVED_BYTES", 10**18)
    assert post(reverse("submit", args=[host.competition.slug]), user, Unread(), 500).status_code == 507
    assert client.get("/healthz").json() == {"status": "failing", "failing": ["disk"]}


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "seen"),
    [
        (1, "172.18.0.5", "198.51.100.1, 203.0.113.9", "203.0.113.9"),
        (2, "172.18.0.5", "198.51.100.1, 203.0.113.9, 10.0.0.1", "203.0.113.9"),
        (1, "127.0.0.1", "nonsense", "127.0.0.1"),
        (2, "127.0.0.1", "203.0.113.9", "127.0.0.1"),
        (1, "11.0.0.1", "203.0.113.9", "11.0.0.1"),
        (0, "192.168.1.7", "203.0.113.9", "192.168.1.7"),
    ],
)
def test_only_a_proxy_can_name_the_client(client, settings, proxies, peer, forwarded, seen):
    settings.PROXY_COUNT = proxies
    request = client.get("/healthz", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded).wsgi_request
    assert request.META["REMOTE_ADDR"] == seen


def test_signing_up_behind_a_proxy_that_passes_on_nothing(settings):
    settings.PROXY_COUNT, settings.PODIUM_URL = 1, "https://contest.example.org"
    settings.ALLOWED_HOSTS = ["contest.example.org"]
    browser = Client(enforce_csrf_checks=True, headers={"Host": "web:8000", "Origin": settings.PODIUM_URL})
    token = browser.get(reverse("account_signup")).cookies["csrftoken"].value
    form = {"username": "ann", "password1": "a long passphrase", "csrfmiddlewaretoken": token}
    reply = browser.post(reverse("account_signup"), form)
    assert reply.status_code == 302
    assert reply.wsgi_request.build_absolute_uri("/") == "https://contest.example.org/"


@pytest.mark.parametrize("as_json", [True, False])
@pytest.mark.parametrize(("failure", "status"), [(RuntimeError, 500), (OperationalError, 503)])
def test_logs_hold_no_secrets(caplog, monkeypatch, as_json, failure, status):
    token = create_token(builders.make_user(), "test")[1]

    def fail():
        raise failure(f"{token} at postgres://podium:{'hunter'.upper()}@db/podium")

    monkeypatch.setattr("accounts.users.has_admin", fail)
    caplog.set_level(logging.DEBUG, "podium")
    assert Client(raise_request_exception=False).get("/setup/ONE-TIME/?code=JOINCODE").status_code == status
    logging.getLogger("gunicorn.error").error("Error handling request %s", "/setup/ONE-TIME/")
    lines = [Formatter(as_json).format(record) for record in caplog.records]
    assert not any(secret in "".join(lines) for secret in (token, "HUNTER", "ONE-TIME", "JOINCODE"))
    assert "/setup/<str:secret>/" in lines[0]
    if as_json:
        assert status in [json.loads(line).get("status") for line in lines]


def test_metrics_are_for_admins(host, client):
    admin, competitor = builders.make_user(admin=True), builders.join(host)
    builders.submit(competitor)
    builders.submit(competitor, grade=False)
    refused = [{}, bearer(host.user), bearer(admin, "submit")]
    assert [client.get("/metrics", headers=headers).status_code for headers in refused] == [401, 403, 403]
    lines = client.get("/metrics", headers=bearer(admin)).text.splitlines()
    values = {name: float(value) for name, value in (line.split() for line in lines if line[0] != "#")}
    assert values["podium_queue_length"] == values['podium_submissions{status="scored"}'] == 1
    assert values["podium_oldest_wait_seconds"] > 0
    assert values['podium_scoring_seconds{quantile="0.5"}'] > 0
    assert (values["podium_broker_up"], values["podium_scheduler_up"]) == (1, 0)
