"""Pages that stay open while the competition moves on."""

from datetime import UTC, datetime, timedelta

from django.urls import reverse
from playwright.sync_api import expect

from competitions import editing, joining, lifecycle
from leaderboard.reveal import reveal
from submissions import corrections
from tests.browser.people import text_file
from tests.builders import join, make_competition, predictions, submit


def test_a_stale_settings_form_changes_only_what_was_edited(site_in_process, visit):
    in_the_repeated_hour = datetime(2024, 10, 27, 0, 30, tzinfo=UTC)
    host = make_competition(slug="stale", time_zone="Europe/Berlin", starts_at=in_the_repeated_hour, rules="a\nb")
    competition, organizer = host.competition, visit(site_in_process, reloads=True).sign_in(host.user)
    organizer.go("/competitions/stale/desk/settings/")
    organizer.fill(tagline="Edited")
    editing.update_settings(host, daily_limit=9, rules="New rules")
    lifecycle.close(host)
    closed_at = competition.ends_at
    expect(organizer.page.locator("#phase-notice")).to_be_visible()
    organizer.press("Save the settings")

    reveal_at = datetime.now(UTC).replace(hour=3, minute=0, second=0, microsecond=0) + timedelta(days=9)
    organizer.fill(time_zone="Asia/Tokyo", reveal_at=f"{reveal_at:%Y-%m-%d}T12:00")
    organizer.press("Save the settings")
    competition.refresh_from_db()
    assert (competition.tagline, competition.daily_limit, competition.rules) == ("Edited", 9, "New rules")
    assert (competition.starts_at, competition.ends_at) == (in_the_repeated_hour, closed_at)
    assert (competition.time_zone, competition.reveal_at) == ("Asia/Tokyo", reveal_at)


def test_stale_solution_and_access_forms_are_refused(client, db):
    host = make_competition(slug="stale", access="roster")
    client.force_login(host.user)
    desk = "/competitions/stale/desk"
    shown = {page: client.get(f"{desk}/{page}/").context["shown"] for page in ("solution", "access")}
    corrections.set_solution(host, metric="rmse")
    joining.set_roster(host, "added")
    forms = {
        "solution/": {"shown": shown["solution"], "metric": "mae", "public_percent": 30},
        "access/save/": {"shown": shown["access"], "access": "roster"},
    }
    for path, fields in forms.items():
        reply = client.post(f"{desk}/{path}", fields, headers={"Accept": "application/json"})
        assert reply.json()["code"] == "changed_meanwhile"


def test_typing_survives_new_scores_and_the_page_follows_the_competition(site_in_process, visit):
    host = make_competition(slug="moving")
    team = join(host)
    submit(team, 3, 3)
    person = visit(site_in_process, reloads=True).sign_in(team.user)
    person.go("/competitions/moving/submit/")
    history = person.page.locator("#history")
    history.get_by_text("Edit").click()
    history.get_by_label("Description").fill("Half a thought")
    with person.page.expect_response("**/history/**"):
        person.submit(text_file(predictions(2, 2)))
    history.get_by_role("button", name="Save").click()
    expect(history).to_contain_text("Half a thought")
    expect(history).to_contain_text("2.00000")

    person.fill(description="Last try")
    lifecycle.close(host)
    expect(person.page.locator("#phase-notice")).to_be_visible()
    expect(person.submit(text_file(predictions(1, 1)))).to_contain_text("arrived after the close")
    person.go("/competitions/moving/leaderboard/")
    reveal(host)
    person.sees("Final results")


def test_the_copy_of_a_competition_that_closed_at_once_has_time_to_launch(client, db):
    host = make_competition(slug="brief", starts_at=datetime.now(UTC))
    lifecycle.close(host)
    client.force_login(host.user)
    offered = client.get(reverse("desk_clone", args=["brief"])).context["form"].initial
    assert datetime.fromisoformat(offered["ends_at"]).replace(tzinfo=UTC) > datetime.now(UTC) + timedelta(minutes=30)
