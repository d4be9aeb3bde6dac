from playwright.sync_api import expect

from tests.browser.people import PASSWORD, text_file


def test_a_newcomer_submits_to_the_demo_and_the_admin_removes_it_for_good(start_site, visit):
    site = start_site(demo=True)
    newcomer = visit(site)
    newcomer.go("/competitions/demo-diabetes/leaderboard/")
    newcomer.sees("Final results")
    expect(newcomer.page.locator("table.board .tag", has_text="simulated")).to_have_count(10)

    newcomer.go("/")
    newcomer.follow("Demo: read handwritten digits")
    newcomer.follow("Join")
    newcomer.page.locator("main").get_by_role("link", name="sign up").click()
    newcomer.sign_up("newcomer")
    newcomer.fill(accept_rules=True)
    newcomer.press("Join the competition")
    sample = newcomer.download("Download sample_submission.csv").decode()
    newcomer.follow("Submit")
    dragged = newcomer.page.evaluate_handle(
        "text => { const drag = new DataTransfer(); drag.items.add(new File([text], 'sample.csv')); return drag }",
        sample,
    )
    newcomer.page.dispatch_event("main", "drop", {"dataTransfer": dragged})
    expect(newcomer.page.locator("[data-result=rank]")).to_have_text("10 of 10")
    expect(newcomer.submit(text_file(sample))).to_contain_text("identical to submission")

    admin = visit(site)
    admin.go(site.setup_link)
    admin.fill(username="admin", password=PASSWORD)
    admin.press("Create the admin")
    admin.go("/site/")
    admin.press("Remove the demo")
    admin.sees("No competitions yet")
    site.run("demo")
    admin.page.reload()
    admin.sees("No competitions yet")
    assert not [path for path in (site.data_dir / "files").rglob("*") if path.is_file()]
