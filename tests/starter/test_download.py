"""Who gets the notebook, what it holds, and that it works against a running site."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import nbformat
import pytest
import requests
from django.urls import reverse
from markdown_it import MarkdownIt

from competitions.models import Competition
from competitions.viewer import view
from podium.web.starter import offers_notebook
from tests.api.calls import Api
from tests.builders import join, make_competition, make_user
from tests.services import site_environment
from tests.starter.contests import notebook_for, public_score, publish, run, tables

pytestmark = pytest.mark.django_db


def contest(solution=None, **settings):
    train, test, usual = tables()
    return publish({"train.csv": train, "test.csv": test}, usual if solution is None else solution, **settings)


def test_both_doors_give_a_competitor_the_same_valid_notebook(client):
    viewer = contest()
    api = Api(viewer, scope="submit")
    client.force_login(viewer.user)
    reply = client.get(reverse("starter_notebook", args=[viewer.competition.slug]))
    assert reply["Content-Disposition"] == f'attachment; filename="{viewer.competition.slug}-starter.ipynb"'
    assert reply.content == api.get("./starter/")
    assert api.token.encode() not in reply.content
    nbformat.validate(json.loads(reply.content))
    assert offers_notebook(viewer)


def test_whoever_may_not_have_the_data_gets_no_notebook():
    viewer, outsider = contest(), make_user()
    assert Api(outsider).at(viewer).get("./starter/", 403)["code"] == "not_joined"
    assert not offers_notebook(view(outsider, viewer.competition.slug))
    Api().at(viewer).get("./starter/", 401)
    Competition.objects.update(starts_at=datetime.now(UTC) + timedelta(days=1))
    assert Api(viewer).get("./starter/", 403)["code"] == "not_open"


def test_without_tables_there_is_a_reason():
    viewer = join(make_competition())
    assert not offers_notebook(viewer)
    assert Api(viewer).get("./starter/", 409)["code"] == "no_notebook"


def test_the_solutions_rows_change_nothing():
    other = tables()[2].assign(y=1234.5, Usage=["Private", "Public"] * 50)
    first, second = contest(title="Cup", slug="one-cup"), contest(other, title="Cup", slug="two-cup")
    assert json.dumps(notebook_for(first)).replace("one-cup", "two-cup") == json.dumps(notebook_for(second))


def test_users_text_stays_text(tmp_path):
    title = "<img src=x> [a](b) *c* `d` $e$ www.f.org # %% $site"
    names = {"id": 'it\'s "the" id\\', "y": "y\u2028!`$x` <b>{}\n# %% z", "size": "größe_$trees"}
    train, test, solution = (table.rename(columns=names) for table in tables())
    viewer = publish({"_train_.csv": train, "test.csv": test}, solution, title=title)
    variables = run(viewer, tmp_path)
    assert (variables["ID"], variables["COLUMNS"]) == (names["id"], [names["y"]])
    assert public_score(viewer, tmp_path / "submission.csv") < 0.3
    notebook = notebook_for(viewer)
    nbformat.validate(notebook)
    _, heading, _, _, paragraph, *_ = MarkdownIt().parse("".join(notebook["cells"][0]["source"]))
    assert "".join(it.content for it in heading.children if it.type == "text") == f"Getting started: {title}"
    tags = {it.content for it in [*heading.children, *paragraph.children] if it.type not in ("text", "code_inline")}
    assert tags == {"<span>", "</span>", "<code>", "</code>"}


def test_it_gets_a_score_on_house_prices(live_site, shared_data, tmp_path):
    host, rival = live_site.addusers("starter-host", "starter-rival", organizer=True)
    folder, base = shared_data / "house-prices", "competitions/starter-houses/"

    def call(who, method, path, **options):
        headers = {"Authorization": f"Bearer {who.token}"}
        reply = requests.request(method, f"{live_site.url}/api/v1/{path}", headers=headers, timeout=60, **options)
        assert reply.ok, reply.text
        return reply.json()

    now = datetime.now(UTC)
    dates = {"starts_at": (now - timedelta(hours=1)).isoformat(), "ends_at": (now + timedelta(days=1)).isoformat()}
    settings = {"slug": "starter-houses", "title": "House prices", "metric": "rmsle", "access": "open"}
    call(host, "POST", "competitions/", json=settings | dates)
    call(host, "PUT", f"{base}solution/", files={"file": ("solution.csv", (folder / "solution.csv").read_bytes())})
    files = {name: (folder / name).read_bytes() for name in ("train.csv", "test.csv", "sample_submission.csv")}
    for file in files.items():
        call(host, "POST", f"{base}files/", files={"file": file})
    call(host, "POST", f"{base}launch/")
    call(rival, "POST", f"{base}join/", json={"accept_rules": True})
    notebook = call(rival, "GET", f"{base}starter/")

    nbformat.validate(notebook)
    code = "\n\n".join("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code")
    environment = site_environment(PODIUM_TOKEN=rival.token, OMP_NUM_THREADS=1)
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    (sent,) = call(rival, "GET", f"{base}submissions/")["results"]
    assert f"Public score: {sent['public_score']} (cross-validation: {sent['cv_score']:.5f})" in done.stdout
    assert 0.1 < sent["public_score"] < 0.15
    assert 0.1 < sent["cv_score"] < 0.15
