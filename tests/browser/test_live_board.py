"""The board and the projector change in place, and the account's own pages work."""

import base64

from playwright.sync_api import expect

from competitions import lifecycle
from leaderboard.reveal import reveal
from tests.browser.people import PASSWORD
from tests.builders import join, make_competition, make_user, submit

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def picture(content=None):
    return {"name": "dot.png", "mimeType": "image/png", "buffer": content or base64.b64decode(DOT)}


def test_the_board_polls_cheaply_keeps_ones_own_team_in_view_and_searches(site_in_process, visit):
    host = make_competition(slug="live")
    teams = [join(host, f"member{number}", f"Team {number}") for number in range(1, 56)]
    for number, team in enumerate(teams, 1):
        submit(team, number, 100 - number)
    reader = visit(site_in_process).sign_in(teams[-1].user)
    with reader.page.expect_response(lambda reply: "/rows/" in reply.url and reply.status == 304):
        reader.go("/competitions/live/leaderboard/")
    expect(reader.page.locator(".own-place")).to_contain_text("ranked 55 of 55")
    expect(reader.page.locator("figure.chart canvas")).to_be_visible()
    submit(teams[20], 0.5, 200)
    expect(reader.page.locator("table.board bdi").first).to_have_text("Team 21")
    reader.follow("Go to its row")
    expect(reader.page.locator("tr.own")).to_be_in_viewport()
    reader.page.get_by_role("searchbox").fill("MEMBER42")
    expect(reader.page.locator("table.board tbody .rank")).to_have_text(["42"])

    lifecycle.close(host)
    reveal(host)
    screen = visit(site_in_process).sign_in(host.user)
    screen.go("/competitions/live/projector/")
    expect(screen.page.locator(".leaders .score")).to_have_text([f"{n:.5f}" for n in (0.5, *range(1, 10))])
    expect(screen.page.locator(".latest bdi").first).to_have_text("Team 21")
    assert screen.page.locator(".invitation img").evaluate("image => image.complete && image.naturalWidth > 0")


def test_a_person_changes_name_and_password_and_then_deletes_the_account(site_in_process, visit):
    make_competition(slug="open", title="Findable")
    make_competition(title="Other")
    person = visit(site_in_process).sign_up("before")
    person.fill(q="find")
    person.press("Search")
    expect(person.page.locator(".cards h3")).to_have_text(["Findable"])
    person.join("/competitions/open/")
    person.go("/account/")
    person.page.get_by_role("button", name="Create a token").click()
    token = person.page.locator("#token").inner_text()
    person.go("/account/")
    assert token not in person.page.content()
    person.fill(username="after")
    person.press("Save")
    me = person.context.request.get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"})
    assert me.json()["username"] == "after"
    person.follow("Change password")
    person.fill(oldpassword=PASSWORD, password1="another long one", password2="another long one")
    person.press("Change Password")
    person.context.clear_cookies()
    person.go("/accounts/login/?next=/people/after/")
    person.fill(login="AFTER", password="another long one")
    person.press("Sign In")
    person.sees("Findable")
    person.go("/account/")
    person.page.get_by_label("Type your user name").fill("after")
    person.press("Delete my account")
    assert person.go("/people/after/").status == 404


def test_an_admin_names_the_site_closes_sign_up_and_sets_pictures(site_in_process, visit):
    user = make_user(admin=True)
    make_competition(slug="shut", access="code", organizer=user)
    admin, outsider = visit(site_in_process).sign_in(user), visit(site_in_process)
    admin.go("/site/")
    admin.fill(name="Society of Statistics", open_signup=False)
    admin.press("Save")
    admin.choose(picture(b"<svg onload='alert(1)'/>"))
    admin.press_in_vain("Upload", "PNG, JPEG or WebP")
    for address, image in {"/site/": ".brand img", "/competitions/shut/desk/settings/": "img.banner"}.items():
        admin.go(address)
        admin.choose(picture())
        admin.press("Upload")
        expect(admin.page.locator(image)).to_have_js_property("naturalWidth", 1)
    assert outsider.go("/competitions/shut/banner/").status == 404
    outsider.go("/accounts/signup/")
    outsider.sees("Society of Statistics")
    outsider.sees("Sign-up is closed")
    outsider.page.get_by_role("button", name="light and dark").click()
    outsider.page.reload()
    expect(outsider.page.locator("html")).to_have_attribute("data-bs-theme", "dark")
