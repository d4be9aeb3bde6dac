import pytest

from tests.api.calls import Api
from tests.builders import join, make_competition, make_user, submit

pytestmark = pytest.mark.django_db


def test_two_teams_see_the_effect_and_merge():
    host = make_competition()
    ada_view, bo_view = join(host, "ada"), join(host, "bo")
    submit(ada_view, 3, 3)
    submit(bo_view, 1, 1)
    ada, bo = Api(ada_view), Api(bo_view)
    bo.patch("./team/", looking=True, pitch="I know trees")
    (looking,) = ada.get("./teams/looking/")["results"]
    assert (looking["captain"], looking["pitch"], looking["size"]) == ("bo", "I know trees", 1)

    effect = ada.get("./invitations/preview/", username="bo")
    assert (effect["members"], effect["submissions"], effect["left_today"]) == (2, 2, 3)
    bo.delete(f"./invitations/{ada.post('./invitations/', 201, username='bo')['id']}/")
    assert bo.get("./invitations/")["count"] == 0
    ada.post("./invitations/", 201, username="bo")
    (invitation,) = bo.column("./invitations/", "id")
    assert bo.get(f"./invitations/{invitation}/") == effect
    Api(join(host)).get(f"./invitations/{invitation}/", 404)
    assert bo.post(f"./invitations/{invitation}/accept/")["members"] == ["ada", "bo"]

    assert bo.get("./submissions/")["count"] == 2
    assert bo.column("./leaderboard/", "team") == ["ada"]
    assert bo.post("./team/leave/", 409)["code"] == "team_has_submitted"
    assert any("invites you" in text for text in bo.column("me/notifications/", "text"))
    bo.post("me/notifications/read/", 204)
    assert set(bo.column("me/notifications/", "read")) == {True}


def test_a_team_grows_by_link_and_shrinks():
    host = make_competition()
    ada, bo, cy = (Api(join(host, name)) for name in ("ada", "bo", "cy"))
    old = ada.get("./team/link/")["invite_code"]
    link = ada.post("./team/link/")
    assert link["invite_code"] in link["invite_link"]
    bo.post(f"./team-links/{old}/", 404)
    path = f"./team-links/{link['invite_code']}/"
    assert bo.get(path)["inviting_team"] == "ada"
    bo.post(path)
    assert cy.post(path)["members"] == ["ada", "bo", "cy"]

    bo.get("./team/link/", 403)
    bo.patch("./team/", 403, name="Mutiny")
    assert ada.patch("./team/", captain="bo", name="Crew")["captain"] == "bo"
    bo.delete("./team/members/cy/")
    ada.post("./team/leave/", 204)
    assert bo.get("./team/")["members"] == ["bo"]
    assert cy.get("./team/")["name"] == "cy"


def test_entry_by_approval():
    view = make_competition(access="approval")
    host, ada = Api(view), Api(make_user("ada")).at(view)
    code = host.post("./join-code/")["join_code"]
    ada.post("./join/", 404, accept_rules=True, code=view.competition.join_code)
    assert ada.post("./join/", 202, accept_rules=True, code=code, team_name="Aces")["code"] == "awaiting_approval"
    host.post("./join-requests/ada/", 400)
    host.post("./join-requests/ada/", 204, approve=False)
    assert host.column("./join-requests/", "status") == ["declined"]
    host.post("./join-requests/ada/", 204, approve=True)
    assert ada.get("./team/")["name"] == "Aces"
    ada.get("./join-requests/", 403)


def test_entry_by_roster():
    view = make_competition(access="roster")
    host, ada, eve = Api(view), Api(make_user("ada")).at(view), Api(make_user("eve")).at(view)
    assert host.put("./roster/", names=["Bo", "ADA"]) == host.get("./roster/") == {"names": ["ada", "bo"]}
    assert ada.column("competitions/", "joined") == [False]
    assert ada.get("competitions/", mine=True)["count"] == 0
    ada.post("./join/", 201, accept_rules=True)
    assert ada.column("competitions/", "team_count", mine=True) == [1]
    ada.get("./roster/", 403)
    assert eve.post("./join/", 403, accept_rules=True, code=view.competition.join_code)["code"] == "not_admitted"
