"""The pages and the REST API."""

import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone
from drf_spectacular.generators import SchemaGenerator

from accounts.tokens import create_token
from competitions import lifecycle
from competitions.models import Competition
from competitions.storage import keys_of
from competitions.viewer import view
from submissions import from_table
from tests.builders import join, make_user, submit, upload
from tests.from_table.tables import as_csv, customers, from_csv

pytestmark = pytest.mark.django_db
TABLE = customers()
LEAKY = TABLE | {"closed": TABLE["churn"]}
BASICS = {"title": "Churn", "starts_at": "2020-01-01T00:00Z", "ends_at": "2100-01-01T00:00Z"}


@pytest.fixture
def organizer():
    return make_user(organizer=True)


@pytest.fixture
def post(client, organizer):
    def post(path, user=organizer, **body):
        form = {} if "file" in body else {"content_type": "application/json"}
        headers = {"Authorization": f"Bearer {create_token(user, 'tests')[1]}"}
        return client.post(f"/api/v1/{path}", body, headers=headers, **form)

    return post


def uploaded(post, table=TABLE):
    return f"tables/{post('tables/', file=upload(as_csv(table))).json()['reference']}"


def stored_files():
    return {path for path in Path(settings.STORAGES["default"]["OPTIONS"]["location"]).rglob("*") if path.is_file()}


def data_file(name):
    with default_storage.open(Competition.objects.get().files.get(name=name).key) as file:
        return from_csv(file.read().decode())


def test_the_draft_launches_and_the_true_answers_score_perfectly(post, organizer):
    table = uploaded(post)
    review = post(f"{table}/review/").json()
    assert (review["train_rows"], review["public_rows"], review["private_rows"]) == (280, 36, 84)
    reply = post(f"{table}/competition/", **BASICS, **review["plan"], access="open")
    assert (reply.status_code, reply.json()["state"], reply.json()["metric"]) == (201, "draft", "auc")
    host = view(organizer, "churn", [])
    assert [file.name for file in host.competition.files.all()] == ["sample_submission.csv", "test.csv", "train.csv"]
    lifecycle.launch(host)
    ids = data_file("test.csv")["id"]
    result = submit(join(host), text=as_csv({"id": ids, "churn": [TABLE["churn"][int(row) - 1] for row in ids]})).result
    assert (result.public, result.private) == (1, 1)
    assert post(f"{table}/review/").json()["code"] == "table_gone"


def test_only_its_uploader_reaches_a_table_and_only_for_a_day(post):
    table = uploaded(post)
    for step, body in ("review", {}), ("competition", BASICS):
        assert post(f"{table}/{step}/", make_user(organizer=True, admin=True), **body).status_code == 404
    assert post(f"{table}x/review/").status_code == 404
    assert post("tables/", make_user(), file=upload(as_csv(TABLE))).status_code == 403
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert post(f"{table}/review/").json()["code"] == "table_gone"
        assert keys_of(from_table.SHELF)
        from_table.drop_abandoned_tables()
        assert not keys_of(from_table.SHELF)


def test_each_upload_has_a_split_of_its_own(organizer):
    tables = [from_table.upload_table(organizer, upload(as_csv(TABLE))) for _ in range(2)]
    tables.append(from_table.open_table(organizer, tables[0].reference))
    first, second, again = (from_table.review(t, from_table.plan_for(t)).division.is_test.tolist() for t in tables)
    assert first == again != second


def test_a_copy_of_the_target_is_published_only_when_confirmed(post):
    table = uploaded(post, LEAKY)
    assert post(f"{table}/competition/", **BASICS, drop=[]).json()["code"] == "holds_targets"
    assert post(f"{table}/competition/", **BASICS, drop=[], confirmed=["age"]).status_code == 409
    assert post(f"{table}/competition/", **BASICS, confirmed=["closed"]).status_code == 201
    assert "closed" in data_file("test.csv")
    assert not any(step.missing for step in lifecycle.checklist(Competition.objects.get()))


def test_a_late_failure_leaves_nothing_and_the_table_can_be_used_again(post, django_capture_on_commit_callbacks):
    table = uploaded(post, TABLE | {"churn": [1, 1] + [0] * 398})
    assert "rows have the same target" in str(post(f"{table}/review/").json()["findings"])
    before = stored_files()
    with django_capture_on_commit_callbacks(execute=True):
        reply = post(f"{table}/competition/", **BASICS)
    assert (reply.status_code, Competition.objects.count(), stored_files()) == (400, 0, before)
    assert "undefined" in reply.json()["message"]
    assert post(f"{table}/competition/", **BASICS, target="spend").status_code == 201


def test_refusals_name_their_field(post):
    assert post("tables/", file=upload(b"\x89PNG\r\n\x1a\n\0\0")).json()["field"] == "file"
    table = uploaded(post)
    for field, value in ("target", "nope"), ("metric", "nope"), ("test_share", 2), ("tagret", "churn"):
        assert post(f"{table}/review/", **{field: value}).json()["field"] == field


def test_the_schema_describes_the_plan():
    schema = SchemaGenerator(urlconf="podium.api.from_table").get_schema(public=True)
    assert len(schema["paths"]) == 3
    assert {*from_table.CHOICES, "title"} <= schema["components"]["schemas"]["CompetitionFromTableRequest"][
        "properties"
    ].keys()


@pytest.fixture
def page(client, organizer):
    """The address of the choices for a table, and what a browser would send from there."""
    client.force_login(organizer)
    address = client.post("/competitions/from-table/", {"file": upload(as_csv(LEAKY), "customer_churn.csv")}).url
    context = client.get(address).context
    values = {field.name: field.value() for form in (context["form"], context["basics"]) for field in form}
    return address, {name: value for name, value in values.items() if value not in (None, False)}


def test_choices_survive_an_error(client, page):
    address, values = page
    values |= {"drop": [*values["drop"], "2"], "test_percent": "50", "time_zone": "Asia/Tokyo", "create": ""}
    values |= {"starts_at": "2030-01-02T09:00", "ends_at": "2030-01-01T09:00"}
    shown = client.post(address, values).content.decode()
    assert "The close must come after the opening." in shown
    assert re.findall(r'name="drop" value="(\d)" checked', shown) == ["2", "5"]
    reply = client.post(address, values | {"ends_at": "2030-02-01T09:00"})
    assert reply.url == "/competitions/customer-churn/desk/"
    assert Competition.objects.get().starts_at.isoformat() == "2030-01-02T00:00:00+00:00"
    assert (list(data_file("test.csv")), len(data_file("test.csv")["id"])) == (["id", "age", "spend"], 200)


def test_another_target_brings_new_suggestions_and_keeps_what_was_chosen(client, page):
    address, values = page
    values |= {"target": "3", "drop": [*values["drop"], "2"], "split": "stratified", "test_percent": "40"}
    review = client.post(address, values, headers={"HX-Request": "true"}).content.decode()
    suggested = json.loads(re.search(r'id="new-values"[^>]*>(.*?)</script>', review)[1])
    assert (suggested["metric"][:3], suggested["drop"]) == ("rms", ["2"])
    assert client.post(address, values | {"create": ""}).context["look_again"]
    assert not Competition.objects.exists()


def test_the_page_refuses_an_unconfirmed_leak_and_strangers(client, page):
    address, values = page
    assert "is a copy of the target" in client.post(address, values | {"drop": [], "create": ""}).content.decode()
    assert not Competition.objects.exists()
    client.force_login(make_user(organizer=True))
    assert client.get(address).status_code == 404
