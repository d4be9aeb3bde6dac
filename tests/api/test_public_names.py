"""The requests that users script against, from a draft to the reveal."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.api.calls import Api
from tests.builders import SOLUTION, make_user, run_workers, upload

pytestmark = pytest.mark.django_db


def test_a_competition_from_draft_to_reveal():
    host, ada, bo = Api(make_user(organizer=True)), Api(make_user("ada")), Api(make_user("bo"))
    host.base = ada.base = bo.base = "competitions/cup/"
    now = timezone.now()
    dates = {"starts_at": now - timedelta(hours=1), "ends_at": now + timedelta(days=3)}
    draft = host.post(
        "competitions/", 201, slug="cup", title="Cup", metric="mae", daily_limit=2, final_picks=1, **dates
    )
    assert (draft["state"], draft["access"], draft["daily_limit"]) == ("draft", "code", 2)
    assert draft["join_link"] == f"http://testserver/join/{draft['join_code']}/"
    assert host.post("./launch/", 409)["code"] == "not_ready"

    assert host.put("./solution/", file=upload(SOLUTION))["summary"]["rows"] == 4
    assert host.post("./files/", 201, file=upload("id,x\n9,1\n", "train.csv"))["name"] == "train.csv"
    assert host.column("./files/", "name") == ["sample_submission.csv", "train.csv"]
    assert host.post("./launch/")["state"] == "open"

    code = draft["join_code"]
    assert ada.post("./join/", 400, code=code)["code"] == "rules_not_accepted"
    assert ada.post("./join/", 201, accept_rules=True, code=code)["name"] == "ada"
    assert bo.post("./join/", 201, accept_rules=True, code=code.lower(), team_name="Bees")["members"] == ["bo"]

    bad = ada.post("./submissions/", 201, file=upload("id,y\n1,0\n"))
    run_workers()
    bad = ada.get(f"submissions/{bad['id']}/")
    assert (bad["status"], bad["public_score"]) == ("failed", None)
    assert bad["error"]

    flashy, steady = ada.submit(0.1234567, 9, description="overfit"), ada.submit(3, 1)
    assert flashy["status"] == "pending"
    assert ada.submit(status=429).keys() == {"code", "message"}
    bo.submit(2, 2)
    run_workers()
    seen = ada.get(f"submissions/{flashy['id']}/")
    assert (seen["public_score"], seen["private_score"], seen["error"]) == (0.12346, None, None)
    assert (seen["final"], seen["automatic_final"]) == (False, True)
    assert ada.patch(f"submissions/{steady['id']}/", final=True)["final"] is True
    assert ada.column("./submissions/", "id") == [steady["id"], flashy["id"], bad["id"]]

    public = ada.get("./leaderboard/", board="public")
    assert public.keys() == {"count", "next", "previous", "results"}
    rows = [(row["rank"], row["team"], row["score"], row["entries"]) for row in public["results"]]
    assert rows == [(1, "ada", 0.12346, 2), (2, "Bees", 2, 1)]
    assert public["results"][0]["submitted_at"] == seen["submitted_at"]

    assert host.post("./reveal/", 409)["code"] == "not_closed"
    assert host.post("./close/")["state"] == "closed"
    assert ada.get("./leaderboard/", 403, board="private")["code"] == "not_revealed"
    assert host.post("./reveal/")["state"] == "revealed"
    private = bo.get("./leaderboard/", board="private")["results"]
    assert [(row["team"], row["score"], row["rank_change"], row["medal"]) for row in private] == [
        ("ada", 1, 0, None),
        ("Bees", 2, 0, None),
    ]
    assert ada.get(f"submissions/{flashy['id']}/")["private_score"] == 9
