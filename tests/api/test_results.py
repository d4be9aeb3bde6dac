"""From the ceremony to profiles, and one's own account."""

import pytest

from competitions import lifecycle
from submissions import rulings
from tests.api.calls import Api
from tests.builders import join, make_competition, make_user, submit, upload

pytestmark = pytest.mark.django_db


def test_a_ceremony_and_what_follows_it():
    host = make_competition()
    leader, winner = join(host, "leader"), join(host, "winner")
    for public, private in ((1, 9), (2, 8), (3, 0.5)):
        submit(leader, public, private)
    submit(winner, 4, 4)
    judge, visitor = Api(host), Api().at(host)
    assert judge.post("./ceremony/", 409)["code"] == "not_closed"
    lifecycle.close(host)
    final = [row["team_id"] for row in judge.post("./ceremony/")["final"]]
    assert judge.post("./ceremony/finish/", 409, team_ids=final[::-1])["code"] == "results_changed"
    visitor.get("./shake-up/", 403)
    Api(leader).get("./shake-up/mine/", 403)
    judge.post("./ceremony/finish/", 204, team_ids=final)

    report = visitor.get("./shake-up/")
    assert (report["figure"], report["rises"][0]["team"]) == (0.5, "winner")
    unpicked = Api(leader).get("./shake-up/mine/")
    assert (unpicked["private_score"], unpicked["better_rank"]) == (0.5, 1)
    assert visitor.column("./leaderboard/search/", "rank", search="LEAD", board="private") == [2]

    rulings.disqualify(host, winner.team_id, "Two accounts.")
    assert visitor.column("./leaderboard/rulings/", "text") == ["“winner” was disqualified: Two accounts."]
    assert "Two accounts." in visitor.client.get(f"{host.competition.get_absolute_url()}leaderboard/").text
    assert visitor.get("people/leader/")["results"][0]["rank"] == 1


def test_renaming_and_deleting_ones_account():
    api = Api(make_user("before"))
    assert api.patch("me/", username="after")["username"] == "after"
    api.post("me/delete/", 400, username="before")
    api.post("me/delete/", 204, username="after")
    api.get("me/", 401)


def test_a_banner_is_the_organizers_to_set():
    host, picture = make_competition(), b"\xff\xd8\xff and so on"
    Api(join(host)).put("./banner/", 403, file=upload(picture))
    Api(host).put("./banner/", 204, file=upload(picture))
    assert Api().at(host).get("./banner/") == picture
    Api(host).delete("./banner/")
    Api().at(host).get("./banner/", 404)
