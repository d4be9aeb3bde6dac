from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from community import announcements, posting
from tests.browser.conftest import visit  # noqa: F401
from tests.browser.people import text_file
from tests.builders import submit
from tests.community.scenes import appoint, finish
from tests.services import wait_for

pytestmark = pytest.mark.django_db(transaction=True)

# The announcement bar sets its timer anew once it has taken in a reply.
NOTE_BAR_TIMER = """() => {
    const plain = setTimeout;
    window.setTimeout = (...call) => {
        window.barTimerSet ||= new Error().stack.includes("announcements.js");
        return plain(...call);
    };
}"""
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def browse(visit, live_server):  # noqa: F811
    def open_page(viewer, path, fake_clock=False):
        visitor = visit(live_server).sign_in(viewer.user)
        if fake_clock:
            visitor.page.clock.install()
        visitor.go(viewer.competition.get_absolute_url() + path)
        return visitor

    return open_page


def test_a_topic_is_previewed_posted_voted_on_and_answered(browse, ada, bob):
    question = posting.start_topic(bob, "Which loss?", "Is MAE enough?")
    reader = browse(ada, "discussion/new/")
    page = reader.page
    reader.fill(title="Log targets", body="Use $\\log(1+y)$:\n\n```\nnp.log1p(y)\n```")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".rendered .katex")).to_be_visible()
    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.type))
    reader.press("Post")
    expect(page.locator(".post pre")).to_have_text("np.log1p(y)")

    reader.go(question.get_absolute_url())
    vote = page.get_by_role("button", name="Vote")
    for count, pressed in [("1", "true"), ("0", "false")]:
        vote.click()
        expect(vote).to_have_attribute("aria-pressed", pressed)
        expect(vote).to_contain_text(count)
    page.get_by_role("button", name="Quote").click()
    page.keyboard.type("It is.")
    reader.press("Reply")
    expect(page.locator(".post:target blockquote")).to_contain_text("Is MAE enough?")
    expect(page.locator(".post:target .prose > p")).to_have_text("It is.")
    assert questions == []
    reader.fill(body="Unsent")
    reader.follow("‹ All topics")
    assert questions == ["beforeunload"]


def test_an_announcement_reaches_an_open_page_and_can_be_dismissed(browse, host, ada):
    reader = browse(ada, "rules/", fake_clock=True)
    page, polls = reader.page, []
    bar = page.locator(".announcement:visible")
    announcements.announce(host, "Pizza", "In the **hall**")
    page.clock.fast_forward(5000)
    expect(bar).to_contain_text("In the hall")
    page.get_by_role("button", name="Dismiss: Pizza").click()
    page.reload()
    expect(bar).to_have_count(0)

    page.evaluate(SET_HIDDEN, True)
    page.on("request", lambda request: request.url.endswith("/latest/") and polls.append(request))
    announcements.announce(host, "One hour left")
    page.clock.fast_forward(60_000)
    page.wait_for_timeout(100)
    assert polls == []
    page.evaluate(SET_HIDDEN, False)
    expect(bar).to_contain_text("One hour left")
    with page.expect_response("**/latest/") as unchanged:
        page.clock.fast_forward(5000)
    assert unchanged.value.status == 304


def test_an_open_board_brings_announcements_without_polling_for_them(browse, host, ada):
    page, polls = browse(ada, "leaderboard/", fake_clock=True).page, []
    page.clock.pause_at(datetime.now(UTC) + timedelta(seconds=30))
    page.reload()
    page.evaluate(NOTE_BAR_TIMER)

    def await_poll(address, milliseconds):
        page.evaluate("barTimerSet = false")
        with page.expect_response(address):
            page.clock.run_for(milliseconds)
        wait_for(lambda: page.evaluate("barTimerSet"))

    await_poll("**/latest/", 4000)
    page.on("request", lambda request: request.url.endswith("/latest/") and polls.append(request))
    for milliseconds in (1000, 5000, 5000):
        await_poll("**/rows/**", milliseconds)
    assert polls == []
    announcements.announce(host, "Pizza")
    await_poll("**/rows/**", 5000)
    page.clock.run_for(10)
    expect(page.locator(".announcement:visible")).to_contain_text("Pizza")


def test_a_writeup_is_handed_in_marked_and_awarded(browse, host, ada, bob):
    submit(ada)
    writer = browse(ada, "writeups/own/")
    writer.fill(title="Just trees", body="We **boosted**.", links="not a link")
    writer.choose(text_file("slides", "talk.txt"))
    writer.press_in_vain("Hand in", "is not a web address")
    writer.fill(links="example.org/code")
    writer.press("Hand in")

    organizer = browse(host, "judging/writeups/")
    organizer.fill(title="Clarity")
    organizer.press("Add")
    judge = organizer.sign_in(appoint(host, "judy").user)
    judge.page.reload()
    judge.follow("Mark the next (1 to go)")
    judge.page.get_by_label("Clarity (0 to 10)").fill("8.5")
    judge.press("Save marks")
    judge.page.get_by_text("Give an award").click()
    judge.fill(title="Clearest write-up", team="ada")
    judge.press("Give")
    organizer.sign_in(host.user).page.reload()
    expect(organizer.page.locator("table")).to_contain_text("sealed")
    organizer.press("Show the totals")
    expect(organizer.page.locator("table")).to_contain_text("8.50")

    finish(host)
    rival = writer.sign_in(bob.user)
    rival.go(host.competition.get_absolute_url() + "writeups/")
    rival.sees("Clearest write-up")
    rival.follow("Just trees")
    rival.sees("We boosted.")
    assert rival.download("talk.txt") == b"slides"
