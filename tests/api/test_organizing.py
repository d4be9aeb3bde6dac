import io
import zipfile

import pytest

from tests.api.calls import Api
from tests.builders import SOLUTION, join, make_competition, make_user, predictions, run_workers, submit, upload

pytestmark = pytest.mark.django_db

SQUARED_ERROR = """
def score(solution, submission, row_id_column_name):
    return float(((solution["y"] - submission["y"]) ** 2).mean())
"""


def test_preparing_a_draft():
    host = Api(make_competition(solution=None))
    assert host.get("./solution/")["summary"] is None
    assert host.column("./checklist/", "missing")[0] == "Upload the solution."
    assert host.put("./solution/", 400, file=upload("id\n1\n"))["code"] == "invalid_solution"
    labels = "y,key\n" + "".join(f"{row * 1.5 + 0.25},k{row}\n" for row in range(200))
    host.post("./files/", 201, file=upload(labels, "early.csv"))
    understood = host.put("./solution/", file=upload(labels), id_column="key", public_share=0.25, metric="rmse")
    assert (understood["summary"]["public_rows"], understood["metric"], understood["in_force"]) == (50, "rmse", True)
    assert "preview" not in understood["summary"]
    facts = {"submission_columns": ["key", "y"], "rows": 200, "public_percent": 25}
    assert host.get("./")["test_set"] == facts | {"labels": None, "weight_column": None}
    assert "Usage" in host.get("./solution/preview/")["header"]
    assert host.get("./solution/download/").count(b"Public") == 50
    assert host.column("./audit-log/", "action").count("solution_seen") == 2

    assert host.post("./files/", 409, file=upload(labels, "test.csv"))["code"] == "holds_targets"
    assert host.post("./files/", 201, file=upload(labels, "test.csv"), confirm=True)["leak"]
    host.delete("./files/test.csv/")
    assert host.post("./files/early.csv/confirm/")["leak_confirmed"] is True
    assert set(host.column("./checklist/", "missing")) == {""}
    host.delete("./")
    host.get("./", 404)


def test_competitors_preview_and_download_the_data():
    view = make_competition()
    Api(view).post("./files/", 201, file=upload("id,x\n9,1\n", "train data.csv"))
    ada = Api(join(view), "submit")
    file = ada.get("./files/train_data.csv/")
    assert (file["size"], file["preview"]["header"]) == (9, ["id", "x"])
    assert "leak" not in file
    assert ada.get(file["download_url"].partition("/api/v1/")[2]) == b"id,x\n9,1\n"
    with zipfile.ZipFile(io.BytesIO(ada.get("./download/"))) as archive:
        assert archive.namelist() == ["sample_submission.csv", "train_data.csv"]
    ada.get("./files/%00/", 404)


def test_correcting_the_metric_mid_contest():
    view = make_competition()
    host, ada = Api(view), Api(join(view))
    ada.submit(3, 3)
    run_workers()
    assert host.patch("./solution/", metric="mse")["in_force"] is False
    assert ada.get("./")["rescoring"] == {"done": 0, "total": 1}
    assert ada.column("./leaderboard/", "score") == [3]
    run_workers()
    assert ada.column("./leaderboard/", "score") == [9]
    assert host.put("./solution/", file=upload(SOLUTION.replace(",0,", ",1,")))["metric"] == "mse"
    run_workers()
    assert ada.column("./leaderboard/", "score") == [4]
    ada.patch("./solution/", 403, metric="mae")


def test_rulings_reach_the_board_and_the_log():
    view = make_competition(daily_limit=2)
    ada_view, bo_view = join(view, "ada", "=1+1"), join(view, "bo")
    best = submit(ada_view, 1, 1).pk
    submit(ada_view, 3, 3)
    submit(bo_view, 2, 2)
    host, ada, judge = Api(view), Api(ada_view), Api(make_user("jo")).at(view)
    assert host.post("./staff/", 201, username="jo", role="judge") == {"username": "jo", "role": "judge"}
    assert judge.column("./staff/", "role") == ["organizer", "judge"]
    assert "join_code" not in judge.get("./")

    ada.post(f"submissions/{best}/invalidate/", 403, reason="Oops")
    assert judge.post(f"submissions/{best}/invalidate/", reason="Leak")["invalidated_for"] == "Leak"
    assert ada.column("./leaderboard/", "score") == [2, 3]
    judge.post(f"submissions/{best}/restore/")
    (team,) = judge.column("./teams/", "id", search="ADA")
    assert judge.post(f"./teams/{team}/disqualify/", reason="Two accounts")["disqualified_for"] == "Two accounts"
    assert ada.column("./leaderboard/", "team") == ["bo"]
    judge.post(f"./teams/{team}/reinstate/", reason="Twins")
    assert host.post(f"./teams/{team}/grant/", count=1)["extra_submissions"] == 1

    assert host.patch("./", paused=True)["paused"] is True
    assert ada.submit(status=409)["code"] == "paused"
    host.patch("./", paused=False)
    stuck = ada.submit(0.5, 0.5)["id"]
    figures = judge.get("./dashboard/")
    assert (figures["teams"], figures["submissions"], figures["queue_length"]) == (2, 4, 1)
    assert judge.column("./submissions/", "id", status="pending", team=team) == [stuck]
    host.post("./members/bo/expel/", 204, reason="Conduct")
    host.post("./close/")
    assert judge.post("./reveal/", 409)["code"] == "unscored_submissions"
    assert judge.column("./submissions/unsettled/", "id") == [stuck]
    assert judge.post(f"submissions/{stuck}/retry/")["status"] == "pending"
    assert judge.post(f"submissions/{stuck}/waive/")["waived"] is True
    judge.post("./reveal/")

    assert set(judge.column("./audit-log/", "action")) >= {
        *("invalidate", "restore", "disqualify", "reinstate", "grant", "settings", "expel", "retry", "waive", "reveal")
    }
    for table in ("public", "private", "members", "submissions"):
        assert b'"\'=1+1"' in judge.get(f"./exports/{table}/")
    ada.get("./exports/members/", 403)
    host.delete("./staff/jo/")
    judge.get("./audit-log/", 403)


def test_an_event_with_tracks():
    view = make_competition(access="code", slug="beginners")
    host, visitor = Api(view), Api()
    event = host.post("events/", 201, title="Spring Hack")
    assert [track["slug"] for track in host.put("events/spring-hack/tracks/beginners/")["tracks"]] == ["beginners"]
    assert host.patch("events/spring-hack/", one_track_per_person=True)["one_track_per_person"] is True
    assert (host.column("events/", "slug"), visitor.column("events/", "slug")) == (["spring-hack"], [])
    visitor.get("events/spring-hack/", 404)
    assert "join_code" not in visitor.get("events/spring-hack/", code=event["join_code"])

    ada = Api(make_user()).at(view)
    ada.post("./join/", 201, accept_rules=True, code=event["join_code"])
    assert ada.get("./")["event"] == "spring-hack"
    ada.patch("events/spring-hack/", 403, title="Mine")
    host.delete("events/spring-hack/tracks/beginners/")
    host.delete("events/spring-hack/tracks/beginners/", 404)


def test_an_admin_runs_the_site():
    admin, view = Api(make_user("root", admin=True)), make_competition(access="code", slug="secret")
    Api(view).get("site/users/", 403)
    made = admin.post("site/users/", 201, username="teacher", organizer=True)
    assert made["link"].startswith("http://testserver/password/")
    assert admin.post("site/users/", 409, username="Teacher")["code"] == "name_taken"
    assert admin.patch("site/users/teacher/", admin=True)["admin"] is True
    assert admin.patch("site/users/teacher/", admin=False)["organizer"] is True
    assert admin.patch("site/users/root/", 409, admin=False)["code"] == "last_admin"
    assert admin.post("site/users/teacher/password-link/")["link"].startswith("http://testserver/password/")
    assert admin.column("site/users/", "username", search="teach") == ["teacher"]
    closed = {"name": "Podium", "open_signup": False, "provider_signup": False}
    assert admin.patch("site/", open_signup=False) == admin.get("site/") == closed

    admin.get("competitions/secret/", 404)
    assert admin.column("site/competitions/", "role") == [None]
    assert admin.post("site/competitions/secret/step-in/")["role"] == "organizer"
    view.competition.write(demo=True)
    admin.delete("site/demo/")
    assert admin.get("site/competitions/")["count"] == 0


def test_an_admin_adds_a_metric_that_scores():
    admin, view = Api(make_user(admin=True)), make_competition(launch=False)
    metric = {"name": "squared", "title": "Squared", "higher_is_better": False, "source": SQUARED_ERROR}
    host = Api(view)
    host.post("site/metrics/", 403, **metric)
    admin.post("site/metrics/", 201, **metric)
    assert admin.patch("site/metrics/squared/", title="Squared error")["source"] == SQUARED_ERROR
    host.get("site/metrics/squared/", 403)
    families = {it["name"]: it["family"] for it in Api().get("metrics/", page_size=1000)["results"]}
    assert (families["squared"], "rmse" in families) == ("Custom", True)

    host.patch("./solution/", metric="squared")
    trial = host.post("./trials/", 201, file=upload(predictions(3, 3)))
    run_workers()
    assert host.get(f"submissions/{trial['id']}/")["public_score"] == 9
    assert admin.delete("site/metrics/squared/", 409)["code"] == "metric_in_use"
    admin.post("site/metrics/", 201, **metric | {"name": "spare"})
    admin.delete("site/metrics/spare/")
    admin.get("site/metrics/spare/", 404)
