"""A contest whose public leader has overfitted: the ceremony, and then the report."""

from playwright.sync_api import expect

from competitions import lifecycle, staff
from submissions import rulings
from tests.builders import join, make_competition, make_user, submit, viewer_for

# Errors on the public and the private rows.
TEAMS = {
    "Overfit": [(0.9, 0.5), (0.2, 3.0), (0.1, 4.0)],
    "Steady": [(1.0, 1.0)],
    "Careful": [(1.1, 0.9)],
    "Plain": [(1.2, 1.2)],
    "Slow": [(2.0, 2.0)],
}


def closed_contest():
    host = make_competition(slug="finale")
    teams = {name: join(host, name.lower(), name) for name in TEAMS}
    for name, files in TEAMS.items():
        for public, private in files:
            submit(teams[name], public, private, description=f"try {public}")
    judge = make_user("judge")
    staff.add_staff(host, "judge", "judge")
    lifecycle.close(host)
    return viewer_for(host, judge), teams


def test_the_overfitted_leader_falls_and_nothing_is_public_before_the_last_step(site_in_process, visit):
    judge, teams = closed_contest()
    stage, phone = visit(site_in_process).sign_in(judge.user), visit(site_in_process).sign_in(teams["Overfit"].user)
    shown = stage.page.locator("#places li:not(.away)")

    def top_down():
        return shown.evaluate_all(
            "rows => rows.sort((a, b) => a.style.getPropertyValue('--slot') - b.style.getPropertyValue('--slot'))"
            ".map(row => row.querySelector('bdi').textContent)"
        )

    stage.go("/competitions/finale/judging/")
    stage.page.get_by_role("link", name="ceremony").click()
    stage.press("Start the ceremony")
    assert top_down() == ["Overfit", "Steady", "Careful", "Plain", "Slow"]
    stage.page.keyboard.press("Space")
    assert top_down() == ["Steady", "Careful", "Plain", "Slow", "Overfit"]
    expect(stage.page.locator("#places .newest")).to_contain_text("▼ 4")
    for key in ("ArrowRight", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight"):
        stage.page.keyboard.press(key)
    stage.sees("Place 2: Steady")
    stage.page.keyboard.down("Enter")
    stage.page.get_by_role("button", name="Name the winner").focus()
    stage.page.keyboard.down("Enter")  # It is still held.
    stage.page.keyboard.up("Enter")
    stage.photograph("ceremony-steps")
    for page in ("leaderboard/?board=private", "leaderboard/shake-up/"):
        assert phone.go(f"/competitions/finale/{page}").status == 403

    stage.page.keyboard.press("Space")
    stage.sees("The winner is Careful")
    expect(stage.page.locator("#podium bdi")).to_have_text(["Careful", "Steady", "Plain"])
    stage.photograph("ceremony-podium")

    phone.go("/competitions/finale/leaderboard/")
    assert [team for team, _ in phone.board()] == ["Careful", "Steady", "Plain", "Slow", "Overfit"]
    phone.follow("Shake-up report")
    # The moves are 2, 0, 1, 1 and 4 places.
    expect(phone.page.locator(".figures strong")).to_have_text(["0.320", "1.6", "3", "5"])
    expect(phone.page.locator("section", has_text="Biggest falls")).to_contain_text("Overfit")
    expect(phone.page.locator(".slope path")).to_have_count(5)
    phone.sees("“try 0.9”, scored 0.90000 in public and 0.50000 in private")
    phone.sees("It would have put you at rank 1")
    phone.photograph("shake-up")


def test_a_ruling_during_the_ceremony_stops_it_before_a_wrong_winner_is_named(site_in_process, visit):
    judge, teams = closed_contest()
    stage = visit(site_in_process).sign_in(judge.user)
    stage.go("/competitions/finale/ceremony/")
    stage.press("Start the ceremony")
    rulings.disqualify(judge, teams["Careful"].team_id, "Used the test labels.")
    for _ in TEAMS:
        stage.page.keyboard.press("ArrowRight")
    stage.sees("The results have changed")
    expect(stage.page.locator("#podium")).to_be_hidden()
    judge.competition.refresh_from_db()
    assert judge.competition.state == "closed"
