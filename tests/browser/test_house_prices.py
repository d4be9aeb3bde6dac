"""An admin, an organizer, three teams and a judge play a whole competition on real data."""

import csv
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browser.people import PASSWORD

ENTRIES = {"Plain": "plain", "Huge": "huge-values", "Precise": "full-precision"}


def test_a_competition_from_the_first_admin_to_the_reveal(start_site, visit, shared_data):
    data = shared_data / "house-prices"
    expected = {row["file"]: row for row in csv.DictReader((data / "expected.csv").read_text().splitlines())}

    def scores(board, *teams):
        return [(team, f"{float(expected[f'entries/{ENTRIES[team]}.csv'][board]):.5f}") for team in teams]

    site = start_site()
    admin, organizer, judge = visit(site), visit(site, timezone_id="America/New_York"), visit(site)
    admin.go(site.setup_link)
    admin.fill(username="admin", password=PASSWORD)
    admin.press("Create the admin")
    assert judge.go(site.setup_link).status == 404
    judge.sign_up("judge")
    organizer.sign_up("organizer")
    assert organizer.go("/competitions/new/").status == 403
    admin.go("/site/people/")
    row = admin.page.locator("li", has=admin.page.locator("strong", has_text="organizer"))
    row.get_by_role("combobox").select_option("organizer")
    admin.press("Save", within=row)

    organizer.go("/")
    organizer.follow("I have a solution file")
    close = (datetime.now(ZoneInfo("America/New_York")) + timedelta(days=2)).replace(hour=17, minute=0, second=0)
    organizer.fill(
        title="House prices",
        tagline="Predict what homes in Ames sold for.",
        overview="## The task\n\nPredict **SalePrice**, to the lowest $\\sqrt{e}$.",
        rules="No outside data.",
        metric="rmsle",
        ends_at=f"{close:%Y-%m-%dT%H:%M}",
        judges="judge, nobody",
    )
    organizer.press("Create the draft")
    organizer.sees("Nobody here is called “nobody”")
    organizer.fill(judges="judge")
    organizer.press("Create the draft")
    organizer.choose(data / "solution.csv")
    organizer.press("Save the solution")
    organizer.sees("1,459: 729 public, 730 private")
    organizer.follow("Next: data files")
    organizer.choose(data / "solution.csv")
    organizer.press_in_vain("Upload", "solution.csv was not published")
    organizer.choose(data / "train.csv", data / "test.csv")
    organizer.press("Upload")
    organizer.follow("Next: launch")
    organizer.press("Launch")
    link = organizer.page.locator("#join-link").inner_text()
    closes = organizer.page.locator(".hero time").get_attribute("datetime")
    assert closes == close.astimezone(UTC).isoformat(timespec="seconds")

    teams = {name: visit(site).sign_up(name.lower()) for name in ENTRIES}
    assert teams["Plain"].go("/competitions/house-prices/").status == 404
    for name, team in teams.items():
        team.join(link, name)
    plain = teams["Plain"]
    assert plain.download("Download train.csv") == (data / "train.csv").read_bytes()
    refusal = plain.submit(data / "entries" / "negative-price.csv")
    expect(refusal).to_contain_text("SalePrice")
    expect(refusal).to_contain_text("row 1413")
    for name, rank in {"Huge": "1 of 1", "Precise": "1 of 2", "Plain": "1 of 3"}.items():
        outcome = teams[name].submit(data / "entries" / f"{ENTRIES[name]}.csv")
        expect(outcome.locator("[data-result=score]")).to_have_text(scores("public", name)[0][1])
        expect(outcome.locator("[data-result=rank]")).to_have_text(rank)
    expect(plain.page.locator("#quota")).to_contain_text("1 of 5 used")
    plain.follow("Leaderboard")
    assert plain.board() == scores("public", "Plain", "Precise", "Huge")

    judge.go("/competitions/house-prices/judging/")
    judge.sees("has not closed yet")
    organizer.press("Close now")
    assert plain.go("/competitions/house-prices/leaderboard/?board=private").status == 403
    plain.go("/competitions/house-prices/submit/")
    assert scores("private", "Plain")[0][1] not in plain.page.content()
    judge.page.reload()
    judge.press("Reveal now")

    plain.follow("Leaderboard")
    assert plain.board() == scores("private", "Huge", "Plain", "Precise")
    expect(plain.page.locator("table.board tbody .move")).to_have_text(["▲ 2", "▼ 1", "▼ 1"])
    plain.follow("Public")
    assert plain.board() == scores("public", "Plain", "Precise", "Huge")
