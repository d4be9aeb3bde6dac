"""What each kind of caller can reach, tried on every operation in the OpenAPI document."""

from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from competitions.models import AuditEntry
from podium.api import callers
from tests.api.calls import Api
from tests.api.contract import operations
from tests.api.scene import EXACT_PUBLIC_SCORE, PRIVATE_SCORE, set_scene
from tests.builders import join, make_competition, make_user, submit

pytestmark = pytest.mark.django_db

SUBMIT_SCOPE = {
    "list_competitions",
    "read_a_competition",
    "list_the_data_files",
    "preview_a_data_file",
    "download_a_data_file",
    "download_all_data_as_a_zip",
    "list_submissions",
    "submit_predictions",
    "read_your_quota",
    "read_a_submission",
    "download_a_submission",
    "read_a_leaderboard",
    "read_your_own_row_of_a_leaderboard",
    "export_a_table_as_csv",
}


EVERY_METHOD = ("get", "post", "put", "patch", "delete")


def replies(api, scene, methods=("get",), **query):
    """The reply to each operation, by its id."""

    def call(operation):
        values = {parameter.name: 1 for parameter in operation.path_parameters} | scene.path_values(operation)
        return api.call(operation.method, operation.path.removeprefix("/api/v1/").format(**values), **query)

    return {it.definition.raw["operationId"]: call(it) for it in operations() if it.method in methods}


def test_a_submit_token_changes_nothing_but_submissions():
    scene = set_scene()
    answered = replies(Api(scene.competitor, "submit"), scene, EVERY_METHOD)
    let_in = {name for name, reply in answered.items() if b"token_scope" not in reply.getvalue()}
    writing = {it.definition.raw["operationId"] for it in operations() if it.method != "get"}
    assert let_in >= SUBMIT_SCOPE
    assert let_in & writing == {"submit_predictions"}
    assert not let_in & {"read_your_team", "list_your_tokens", "read_the_invitation_link_of_your_team"}


@pytest.mark.parametrize("access", ["open", "code"])
def test_a_submit_token_of_an_organizer_sees_no_more_than_an_outsider(access):
    scene = set_scene(access=access)
    logged = AuditEntry.objects.count()
    own, outsider = Api(scene.host, "submit"), Api(make_user(), "submit")
    for query in ({}, {"board": "private"}):
        seen, expected = replies(own, scene, **query), replies(outsider, scene, **query)
        for name, reply in seen.items():
            assert (reply.status_code, reply.getvalue()) == (expected[name].status_code, expected[name].getvalue())
    assert seen["read_a_competition"].status_code == (200 if access == "open" else 404)
    assert AuditEntry.objects.count() == logged


def test_visitors_only_read():
    scene = set_scene()
    answered = replies(Api(), scene, EVERY_METHOD)
    public = {name for name, reply in answered.items() if reply.status_code != 401}
    assert public >= {"list_competitions", "read_a_competition", "read_a_leaderboard"}
    for operation in operations():
        name = operation.definition.raw["operationId"]
        if operation.method != "get" or {} not in operation.definition.raw["security"]:
            assert name not in public
            assert answered[name]["WWW-Authenticate"] == "Bearer"


def test_an_invite_only_competition_does_not_exist_for_outsiders():
    scene = set_scene(access="code", title="Hush")
    outsider = Api(make_user())
    answered = replies(outsider, scene)
    for operation in operations():
        if operation.method == "get":
            reply = answered[operation.definition.raw["operationId"]]
            assert b"Hush" not in reply.getvalue()
            assert reply.status_code == 404 or "{slug}" not in operation.path
    code = scene.host.competition.join_code
    assert outsider.at(scene.host).get("./", code=code)["title"] == "Hush"
    assert Api().at(scene.host).column("./leaderboard/", "team", code=code) == ["ada", "rival"]
    assert outsider.get("./files/", 403, code=code)["code"] == "not_joined"
    assert outsider.post("./join/", 404, accept_rules=True)["code"] == "not_found"


def test_no_reply_gives_a_competitor_a_secret():
    scene = set_scene(access="code")
    competition = scene.host.competition
    competition.refresh_from_db()
    secrets = [competition.seed, competition.family, competition.uid, competition.uid.hex, competition.join_code]
    secrets += [competition.event.join_code, scene.names.invite_code, EXACT_PUBLIC_SCORE, PRIVATE_SCORE]

    def told(viewer):
        api = Api(viewer)
        answered = [*replies(api, scene).items(), *replies(api, scene, board="private").items()]
        text = b"".join(
            it.getvalue() + it.serialize_headers() for name, it in answered if name != "download_a_submission"
        )
        return {secret for secret in secrets if str(secret).encode() in text}

    assert told(scene.competitor) == set()
    assert told(scene.judge) == {EXACT_PUBLIC_SCORE, PRIVATE_SCORE}
    assert told(scene.host) == {EXACT_PUBLIC_SCORE, PRIVATE_SCORE, competition.join_code, competition.event.join_code}


def test_another_teams_submission_does_not_exist():
    host = make_competition()
    theirs = submit(join(host)).pk
    api = Api(join(host))
    assert api.get(f"submissions/{theirs}/", 404) == api.get("submissions/987654/", 404)
    api.get(f"submissions/{theirs}/download/", 404)
    api.patch(f"submissions/{theirs}/", 404, final=True)


def test_a_browser_session_is_no_credential():
    browser = Client()
    browser.force_login(make_user())
    assert browser.get("/api/v1/me/").status_code == 401


def test_tokens_can_expire_and_be_revoked():
    api = Api(make_user("ada"))
    soon = timezone.now() + timedelta(hours=1)
    made = api.post("me/tokens/", 201, name="notebook", expires_at=soon)
    short_lived = {"Authorization": f"Bearer {made['token']}"}
    me = api.get("me/", headers=short_lived)
    assert me == {"username": "ada", "organizer": False, "admin": False, "wants_mail": True}
    assert made["token"] not in str(api.get("me/tokens/"))
    assert api.post("me/tokens/", 400, name="forever", expires_at=None, headers=short_lived)["field"] == "expires_at"
    assert api.post("me/tokens/", 201, name="child", headers=short_lived)["expires_at"] == made["expires_at"]
    with time_machine.travel(soon):
        assert api.get("competitions/", 401, headers=short_lived)["code"] == "invalid_token"
    Api(make_user()).delete(f"me/tokens/{made['id']}/", 404)
    api.delete(f"me/tokens/{made['id']}/")
    api.get("me/", 401, headers=short_lived)


@time_machine.travel(timezone.now(), tick=False)
def test_wrong_join_codes_are_throttled_by_account():
    host = make_competition(access="code")
    guesser, neighbour = Api(make_user()).at(host), Api(make_user()).at(host)
    for _ in range(10):
        guesser.get("./", 404, code="WRONG")
    refused = guesser.call("post", "./join/", accept_rules=True, code=host.competition.join_code)
    assert (refused.status_code, 0 < int(refused["Retry-After"]) <= 300) == (429, True)
    neighbour.post("./join/", 201, accept_rules=True, code=host.competition.join_code)


@time_machine.travel(timezone.now(), tick=False)
def test_writes_are_limited_by_account_and_reads_are_not(monkeypatch):
    monkeypatch.setattr(callers, "WRITES", callers.Throttle("test", 2, 60, "Too many."))
    user = make_user()
    Api(user).post("me/notifications/read/", 204)
    Api(user).post("me/notifications/read/", 204)
    refused = Api(user).call("post", "me/notifications/read/")
    assert (refused.status_code, refused.json()["code"]) == (429, "throttled")
    assert 0 < int(refused["Retry-After"]) <= 60
    Api(user).get("me/notifications/")
    Api(make_user()).post("me/notifications/read/", 204)
