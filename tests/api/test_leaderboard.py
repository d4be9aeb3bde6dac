from dataclasses import fields
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from competitions import editing, lifecycle, staff
from leaderboard import reveal
from leaderboard.boards import Row
from podium.page_cache import OVERHEAD_BYTES, PageCache, Rendered
from submissions import picks, rulings
from submissions.account_deletion import delete_account
from tests.api.calls import Api
from tests.builders import join, make_competition, make_user, predictions, run_workers, submit, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def host():
    return make_competition(final_picks=1)


def test_an_unchanged_board_answers_304_and_a_new_score_shows_at_once(host):
    ada = join(host, "ada")
    submit(ada, 5, 5)
    api = Api(ada)
    etag = api.call("get", "./leaderboard/")["ETag"]
    unchanged = api.call("get", "./leaderboard/", headers={"If-None-Match": f"W/{etag}"})
    assert (unchanged.status_code, unchanged["ETag"], unchanged.content) == (304, etag, b"")
    api.get("./leaderboard/", page_size=1, headers={"If-None-Match": etag})

    submit(ada, 4, 4)
    assert api.column("./leaderboard/", "score", headers={"If-None-Match": etag}) == [4]
    api.patch("./team/", name="Renamed")
    assert api.column("./leaderboard/", "team") == ["Renamed"]


def test_a_board_that_was_read_follows_a_loss_and_a_gain_between_two_readings(host):
    ada, bob, cy = (join(host, name) for name in ("ada", "bob", "cy"))
    submit(ada, 1, 1)
    submit(bob, 2, 2)
    visitor = Api().at(host)
    assert visitor.column("./leaderboard/", "team") == ["ada", "bob"]
    rulings.disqualify(host, ada.team_id, "Copied")
    submit(cy, 3, 3)
    assert visitor.column("./leaderboard/", "team") == ["bob", "cy"]
    delete_account(bob.user, "bob")
    assert visitor.column("./leaderboard/", "team") == ["Deleted account", "cy"]


def test_a_change_to_private_results_moves_no_public_etag(host):
    ada = join(host)
    submit(ada, 1, 9)
    better_in_private = submit(ada, 2, 1)
    before = Api(ada).call("get", "./leaderboard/")["ETag"]
    picks.set_pick(ada, better_in_private.pk, True)
    assert Api(ada).call("get", "./leaderboard/")["ETag"] == before


def test_access_is_checked_before_the_cache_and_the_etag(host):
    ada = join(host)
    submit(ada, 1, 2)
    staff.add_staff(host, (judge := make_user()).username, "judge")
    judging = Api(judge).at(host)
    preview = judging.call("get", "./leaderboard/", board="private")
    assert preview.json()["results"][0]["score"] == 2
    knows_etag = {"If-None-Match": preview["ETag"]}
    judging.get("./leaderboard/", 304, board="private", headers=knows_etag)
    assert judging.column("./audit-log/", "action").count("private_seen") == 2
    Api(ada).get("./leaderboard/", 403, board="private", headers=knows_etag)
    Api(ada).get("./leaderboard/mine/", 403, board="private")

    visitor = Api().at(host)
    etag = visitor.call("get", "./leaderboard/")["ETag"]
    editing.update_settings(host, access="code")
    visitor.get("./leaderboard/", 404, headers={"If-None-Match": etag})


def test_a_poll_reads_the_token_and_the_competition_and_writes_nothing(host):
    ada = join(host)
    submit(ada)
    api = Api(ada)
    etag = api.call("get", "./leaderboard/")["ETag"]
    for headers in ({}, {"If-None-Match": etag}):
        with CaptureQueriesContext(connection) as queries:
            api.call("get", "./leaderboard/", headers=headers)
        assert [query["sql"].split()[0] for query in queries] == ["SELECT", "SELECT"]


def test_pages_own_row_and_benchmarks(host):
    teams = [join(host, f"team{score}") for score in range(1, 6)]
    for score, team in enumerate(teams, 1):
        submit(team, score, score)
    Api(host).post("./trials/", 201, file=upload(predictions(2.5, 2.5)), benchmark="Baseline")
    run_workers()
    api = Api(teams[3])
    page = api.get("./leaderboard/", page=2, page_size=2)
    assert (page["count"], [row["rank"] for row in page["results"]]) == (5, [3, 4])
    assert api.column(page["next"].partition("/api/v1/")[2], "rank") == [5]
    assert api.column(page["previous"].partition("/api/v1/")[2], "rank") == [1, 2]
    assert api.get("./leaderboard/mine/") == page["results"][1]
    assert api.column("./leaderboard/", "rank", benchmarks="true", page_size=10**6) == [1, 2, None, 3, 4, 5]
    api.get("./leaderboard/", 404, page=4, page_size=2)
    assert Api(join(host)).get("./leaderboard/mine/", 404)["code"] == "not_ranked"
    for wrong in ({"board": "secret"}, {"page": 0}, {"page_size": "all"}, {"benchmarks": "perhaps"}):
        assert api.get("./leaderboard/", 400, **wrong)["field"] in wrong


def test_private_rows_carry_all_that_a_row_holds_and_public_rows_do_not(host):
    submit(join(host), 1, 9)
    submit(join(host), 2, 1)
    lifecycle.close(host)
    reveal.reveal(host)
    visitor = Api().at(host)
    private = visitor.get("./leaderboard/", board="private")["results"]
    assert [row["rank_change"] for row in private] == [1, -1]
    assert list(private[0]) == [field.name for field in fields(Row)]
    assert not {"rank_change", "medal"} & visitor.get("./leaderboard/")["results"][0].keys()


def test_the_page_cache_keeps_one_version_of_a_page_within_its_size():
    cache, renders = PageCache(max_bytes=2 * (OVERHEAD_BYTES + 10)), []

    def read(key, version):
        cache.get(key, version, lambda: renders.append(key + version) or Rendered(1, b"x" * 10))

    for key, version in ["a1", "b1", "a1", "b2", "a1", "b2", "c1", "b2", "a1"]:
        read(key, version)
    assert renders == ["a1", "b1", "b2", "c1", "a1"]


def test_trends_give_moves_and_improvements_and_forget_a_disqualified_team():
    now = timezone.now()
    with time_machine.travel(now - timedelta(days=2)):
        host = make_competition()
        ann, bob, cat = teams = [join(host, team_name=name) for name in ("Ann", "Bob", "Cat")]
        for score, team in enumerate(teams, 2):
            submit(team, score)
    submit(cat, 1)

    def moves():
        return {move["team"]: move["places"] for move in Api(bob).get("./leaderboard/trends/")["moves"]}

    trends = Api(bob).get("./leaderboard/trends/")
    assert moves() == {"Cat": 2, "Ann": -1, "Bob": -1}
    assert [it["team"] for it in trends["latest_improvements"]] == ["Cat", "Bob", "Ann"]
    assert [it["score"] for it in trends["leaders_over_time"] if it["team"] == "Cat"] == [4, 1]
    rulings.disqualify(host, ann.team_id, "Copied")
    assert moves() == {"Cat": 1, "Bob": -1}
