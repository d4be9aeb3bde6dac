"""Requests as people really send them, right and wrong."""

import pytest

from tests.api.calls import Api
from tests.builders import SOLUTION, join, make_competition, make_user, predictions, run_workers, upload

pytestmark = pytest.mark.django_db

DRAFT = {"title": "Cup", "metric": "mae", "starts_at": "2099-01-10T09:00:00Z", "ends_at": "2099-12-01T09:00:00Z"}


@pytest.fixture
def organizer():
    return Api(make_user(organizer=True))


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("2099-07-01T18:00", "2099-07-01T16:00:00Z"),
        ("2099-02-01 18:00:00", "2099-02-01T17:00:00Z"),
        ("2099-07-01T18:00:00Z", "2099-07-01T18:00:00Z"),
        ("2099-07-01T18:00:00-05:00", "2099-07-01T23:00:00Z"),
    ],
)
def test_a_time_without_an_offset_is_read_in_the_competitions_zone(organizer, given, stored):
    made = organizer.post("competitions/", 201, **DRAFT | {"ends_at": given}, time_zone="Europe/Berlin")
    assert made["ends_at"] == stored
    changed = organizer.patch("competitions/cup/", entry_deadline=given)
    assert (changed["entry_deadline"], changed["time_zone"]) == (stored, "Europe/Berlin")
    clone = organizer.post("competitions/cup/clone/", 201, title="Again", starts_at=DRAFT["starts_at"], ends_at=given)
    assert clone["ends_at"] == stored


@pytest.mark.parametrize(
    ("field", "value", "complaint"),
    [
        ("ends_at", "2099-03-29T02:30", "clocks change"),
        ("ends_at", "2099-10-25T02:30", "clocks change"),
        ("ends_at", "2099-07-01", "a date and a time"),
        ("ends_at", "9999-12-31T23:59:59-05:00", "out of range"),
        ("ends_at", "2098-01-01T00:00Z", "after the opening"),
        ("time_zone", "Mars/Olympus", "time zone"),
        ("metric", "vibes", "no metric called"),
        ("metric_params", {"k": 3}, "k"),
        ("daily_limit", 0, "greater than or equal to 1"),
        ("acess", "open", "no such field"),
        ("seed", 1, "no such field"),
        ("slug", "Has Spaces", "slug"),
        ("title", "a\0b", "Null"),
    ],
)
def test_a_wrong_value_is_refused_by_name(organizer, field, value, complaint):
    refusal = organizer.post("competitions/", 400, **{**DRAFT, "time_zone": "Europe/Berlin", field: value})
    assert (refusal["code"], refusal["field"]) == ("invalid", field)
    assert refusal["message"].startswith(f"{field}: ")
    assert complaint in refusal["message"]
    assert organizer.get("competitions/")["count"] == 0


def test_a_token_expiry_needs_its_offset(organizer):
    assert "offset" in organizer.post("me/tokens/", 400, name="x", expires_at="2099-01-01T00:00")["message"]


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        ("{", "application/json", 400),
        ("[]", "application/json", 400),
        ("null", "application/json", 400),
        ("[" * 100_000, "application/json", 400),
        (" " * 3_000_000, "application/json", 413),
        ("x", "multipart/form-data", 400),
        ("id,y", "text/csv", 415),
    ],
    ids=["broken", "list", "null", "deep", "long", "no boundary", "not a form"],
)
def test_a_malformed_body_gets_a_code_and_a_message(organizer, body, content_type, status):
    reply = organizer.client.post("/api/v1/competitions/", body, content_type=content_type)
    assert (reply.status_code, reply.json().keys()) == (status, {"code", "message"})


def test_a_form_changes_only_what_it_names():
    api = Api(make_competition(paused=True, time_zone="Asia/Tokyo"))
    reply = api.client.patch(f"/api/v1/{api.base}", "title=New", content_type="application/x-www-form-urlencoded")
    assert [reply.json()[name] for name in ("title", "paused", "time_zone")] == ["New", True, "Asia/Tokyo"]


def test_a_form_carries_metric_parameters_as_json_text(organizer):
    form = DRAFT | {"metric": "map_at_k", "metric_params": '{"k": 7}'}
    assert organizer.client.post("/api/v1/competitions/", form).json()["metric_params"] == {"k": 7}
    assert organizer.client.post("/api/v1/competitions/", form | {"metric_params": "7"}).status_code == 400


def test_json_that_curl_labels_as_a_form_gets_a_hint(organizer):
    reply = organizer.client.post("/api/v1/competitions/", '{"title": "Cup"}', "application/x-www-form-urlencoded")
    assert "Content-Type: application/json" in reply.json()["message"]


def test_a_second_file_in_one_request_is_not_dropped():
    host = Api(make_competition())
    files = [upload("x\n1\n", "train.csv"), upload("x\n2\n", "test.csv")]
    assert "given 2 times" in host.post("./files/", 400, file=files)["message"]


def test_an_upload_to_an_address_without_its_last_slash_is_not_lost():
    api = Api(join(make_competition()))
    assert api.call("post", "./submissions", file=upload(predictions(1, 1))).status_code == 201
    assert api.call("post", "./submisions").json()["code"] == "not_found"
    assert api.call("put", "./submissions/").status_code == 405


def test_a_retry_with_the_same_key_uses_no_second_slot():
    api = Api(join(make_competition(daily_limit=1)), "submit")
    key = {"Idempotency-Key": "run-17"}
    assert api.submit(1, 1, headers=key)["id"] == api.submit(1, 1, headers=key)["id"]
    assert api.submit(2, 2, 422, headers=key)["code"] == "idempotency_key_reused"
    refused = api.call("post", "./submissions/", file=upload(predictions(3, 3)))
    assert (refused.status_code, refused.json()["code"]) == (429, "quota_exceeded")
    assert 0 < int(refused["Retry-After"]) <= 24 * 3600
    quota = api.get("./quota/")
    assert (quota["left"], quota["used_today"], quota["limits"][0]["name"]) == (0, 1, "daily")


def test_an_empty_file_fails_like_any_bad_file():
    api = Api(join(make_competition()))
    api.post("./submissions/", 201, file=upload(""))
    run_workers()
    assert api.column("./submissions/", "status") == ["failed"]
    assert api.post("./submissions/", 400, description="Forgot it")["field"] == "file"


def test_oversized_uploads_are_refused(settings):
    host = make_competition()
    settings.MAX_SUBMISSION_BYTES = settings.MAX_DATA_FILE_BYTES = 1000
    for size in (1001, 200_000):
        assert Api(join(host)).post("./submissions/", 413, file=upload("x" * size))["code"] == "too_large"
    Api(host).post("./files/", 413, file=upload("x" * 200_000))
    Api(host).put("./solution/", 413, file=upload(SOLUTION * 5000))


def test_a_submission_is_annotated_and_downloaded():
    api = Api(join(make_competition()))
    path = f"submissions/{api.submit(1, 2, cv_score=0.5)['id']}/"
    changed = api.patch(path, description="Boosted", final=True)
    assert (changed["description"], changed["cv_score"], changed["final"]) == ("Boosted", 0.5, True)
    api.patch(path, 400, final=False, description="x" * 501)
    assert api.get(path)["final"] is True
    assert api.get(f"{path}download/") == predictions(1, 2).encode()
    assert api.get(f"{path}download/", 206, headers={"Range": "bytes=0-3", "Accept": "text/csv"}) == b"id,y"
