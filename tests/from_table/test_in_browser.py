from playwright.sync_api import expect

from competitions.models import Competition, State
from tests.browser.people import Visitor, text_file
from tests.builders import make_user
from tests.from_table.tables import as_csv, customers


def test_from_the_home_page_to_the_launch(chromium, live_server, transactional_db):
    table = customers()
    table["amount\nbilled"] = table["spend"]
    organizer = Visitor(chromium, live_server, timezone_id="Europe/Berlin").sign_in(make_user(organizer=True))
    page = organizer.page
    organizer.go("/")
    organizer.follow("Make one from a table")
    organizer.choose(text_file(as_csv(table), "customers.csv"))
    expect(page.get_by_label("Metric")).to_have_value("auc")

    organizer.fill(title="Spending")
    page.get_by_label("Column to predict").select_option(label="spend")
    organizer.sees("is a copy of the target, so it is left out")
    expect(page.get_by_label("Metric")).to_have_value("rmsle")
    page.get_by_label("amount billed").uncheck()
    organizer.sees("Competitors are meant to have this")
    organizer.photograph("from-table")
    organizer.press("Create the draft")
    organizer.sees("Nothing is made yet")

    page.get_by_label("amount billed").check()
    organizer.press("Create the draft")
    organizer.press("Launch")
    competition = Competition.objects.get()
    assert (competition.title, competition.state, competition.time_zone) == ("Spending", State.OPEN, "Europe/Berlin")
    assert competition.files.get(name="test.csv").preview["header"] == ["id", "age", "plan", "churn"]
    organizer.context.close()
    assert organizer.faults == []
