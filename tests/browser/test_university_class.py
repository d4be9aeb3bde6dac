"""A class that repeats every term: a roster, a corrected solution, rulings, an export, and a clone."""

import csv

from playwright.sync_api import expect

from tests.browser.people import text_file
from tests.builders import SOLUTION, predictions

SPRING = "/competitions/statistics-spring/"


def test_a_term_and_the_next(live_site, visit):
    teacher = visit(live_site).set_password(live_site.adduser("teacher", organizer=True))
    first, second, later = (
        visit(live_site).set_password(account) for account in live_site.addusers("student1", "student2", "student3")
    )
    teacher.go("/competitions/new/")
    teacher.fill(title="Statistics, spring", metric="mae", access="roster", daily_limit=1, max_team_size=1)
    teacher.press("Create the draft")
    teacher.choose(text_file(SOLUTION))
    teacher.press("Save the solution")
    teacher.follow("Tests, benchmarks")
    teacher.choose(text_file(predictions(2.5, 2.5)))
    teacher.fill(benchmark="Pass mark")
    teacher.press("Score it")
    teacher.sees("2.50000")
    teacher.follow("Access and staff")
    teacher.fill(roster="Student1\nstudent2")
    teacher.press("Save")
    teacher.follow("Dashboard")
    teacher.press("Launch")

    assert later.go(SPRING).status == 404
    first.join(SPRING, "=1+1").submit(text_file(predictions(1, 1)))
    second.join(SPRING).submit(text_file(predictions(3, 3)))
    second.choose(text_file(predictions(4, 4)))
    second.sees("reached its daily limit of 1")
    teacher.follow("Teams")
    row = teacher.page.locator("li", has_text="student2")
    row.get_by_text("Rule on it").click()
    teacher.press("Grant extra submissions", within=row)
    second.page.reload()
    second.submit(text_file(predictions(4, 4)))

    first.follow("Leaderboard")
    expect(first.page.locator("table.board tbody bdi")).to_have_text(["=1+1", "Pass mark", "student2"])
    teacher.follow("Solution and metric")
    teacher.choose(text_file(SOLUTION.replace(",0,", ",4,")))
    teacher.press("Save the solution")
    expect(first.page.locator("table.board tbody bdi")).to_have_text(["student2", "Pass mark", "=1+1"])
    assert first.board() == [("student2", "0.00000"), ("=1+1", "3.00000")]
    first.go("/notifications/")
    first.sees("rescored")

    teacher.follow("Dashboard")
    teacher.press("Close now")
    teacher.follow("Judging")
    teacher.press("Reveal now")
    teacher.follow("Desk")
    marks = csv.DictReader(teacher.download("Private standings").decode("utf-8-sig").splitlines())
    assert [(row["rank"], row["team"]) for row in marks] == [("1", "student2"), ("2", "'=1+1")]
    teacher.follow("Audit log")
    teacher.sees("Granted “student2” extra submissions")

    teacher.follow("Settings")
    teacher.follow("Clone this competition")
    teacher.fill(title="Statistics, autumn")
    teacher.press("Make the copy")
    teacher.press("Launch")
    teacher.follow("Access and staff")
    teacher.fill(roster="student3")
    teacher.press("Save")
    autumn = "/competitions/statistics-autumn/"
    assert first.go(autumn).status == 404
    expect(later.join(autumn).submit(text_file(predictions(4.5, 4)))).to_contain_text("0.50000")
    first.go(SPRING + "submit/")
    first.sees("no late submissions")
