from community import announcements
from tests.community.scenes import Pages, appoint, audited, inbox, passer_by, refused

POLL = "announcements/latest/"


def test_organizers_announce_and_competitors_are_notified_once(host, ada):
    for other in (ada, appoint(host)):
        with refused("forbidden"):
            announcements.announce(other, "Mine")
    news = announcements.announce(host, "Piza", "At **six**")
    announcements.correct(host, news.pk, title="Pizza")
    assert inbox(ada) == ["Cup: Piza"]
    assert "At <strong>six</strong>" in Pages(passer_by(host)).read("announcements/")
    assert audited(host, "announce") == ["Announced “Piza”.", "Corrected the announcement “Pizza”."]


def test_a_poll_only_reads_and_answers_304_until_something_changes(host, ada):
    pages = Pages(ada)

    def changed_since(reply):
        return pages.get(POLL, headers={"If-None-Match": reply["ETag"]})

    empty = pages.get(POLL)
    assert changed_since(empty).status_code == 304
    news = announcements.announce(host, "Pizza")
    posted = changed_since(empty)
    assert "Pizza" in posted.text and changed_since(posted).status_code == 304
    for headers in ({}, {"If-None-Match": posted["ETag"]}):
        assert [sql.split()[0] for sql in pages.queries(POLL, headers=headers)] == ["SELECT"] * 3
    announcements.correct(host, news.pk, title="Pasta")
    corrected = changed_since(posted)
    assert "Pasta" in corrected.text
    announcements.withdraw(host, news.pk)
    assert changed_since(corrected).text.strip() == ""


def test_the_bar_holds_the_newest_three_and_the_list_all(host, ada):
    for number in range(5):
        announcements.announce(host, f"News {number}")
    bar, everything = Pages(ada).read("rules/"), Pages(host).read("desk/announcements/")
    assert [number for number in range(5) if f"News {number}" in bar] == [2, 3, 4]
    assert all(f"News {number}" in everything for number in range(5))
    assert Pages(ada).get("desk/announcements/").status_code == 403
