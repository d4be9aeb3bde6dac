"""The forms that the browser tests leave out, each sent as its page sends it."""

from community import announcements, awards, discussion, posting, rubric, writeups
from community.handing_in import save_writeup
from tests.community.scenes import Pages, merge, passer_by


def send(viewer, path, **fields):
    response = Pages(viewer).post(path, **fields)
    assert response.status_code == 200, response.text


def test_editing_and_moderating_a_topic(host, ada):
    number = posting.start_topic(ada, "Title", "text").pk
    reply = posting.reply(ada, number, "more").pk
    send(ada, f"discussion/posts/{number}/edit/", title="Better", body="one\r\ntwo")
    send(ada, f"discussion/posts/{reply}/edit/", body="less")
    send(host, f"discussion/{number}/arrange/", pin="true")
    send(host, f"discussion/{number}/arrange/", lock="true")
    send(host, f"discussion/posts/{number}/hide/", reason="Spam")
    topic = discussion.topic_for(host, number)
    assert (topic.title, topic.body, topic.hidden_for) == ("Better", "one\ntwo", "Spam")
    assert topic.pinned and topic.locked
    send(host, f"discussion/posts/{number}/restore/")
    assert discussion.post_for(passer_by(host), reply).body == "less"


def test_previews_are_for_writers_and_of_limited_size(host, ada):
    assert Pages(ada).post("preview/", body="*so*").json() == {"html": "<p><em>so</em></p>\n"}
    assert Pages(ada).post("preview/", body="x" * 100_001).status_code == 400
    assert Pages(passer_by(host)).post("preview/", body="*so*").status_code == 401


def test_announcing_from_the_desk(host):
    send(host, "desk/announcements/", title="Piza", body="")
    (news,) = announcements.latest(host)
    send(host, f"desk/announcements/{news.pk}/", title="Pizza", body="Now")
    assert [(it.title, it.body) for it in announcements.latest(host)] == [("Pizza", "Now")]
    send(host, f"desk/announcements/{news.pk}/withdraw/")
    assert announcements.latest(host) == []


def test_choosing_hiding_and_deleting_a_writeup(host, ada, bob):
    first, second = (save_writeup(viewer, body="text") for viewer in (ada, bob))
    merge(ada, bob)
    send(bob, f"writeups/own/spares/{second.pk}/use/")
    send(bob, f"writeups/own/spares/{first.pk}/discard/")
    assert list(ada.team().writeups.all()) == [second]
    send(host, f"judging/writeups/{ada.team_id}/hide/", reason="Quotes the data")
    assert "Quotes the data" in Pages(ada).read("writeups/own/")
    send(host, f"judging/writeups/{ada.team_id}/restore/")
    send(ada, "writeups/own/withdraw/")
    assert writeups.own_writeup(ada) is None


def test_changing_the_rubric_and_awards(host, ada):
    criterion, award = rubric.add_criterion(host, "Clarity", 5), awards.give_award(host, ada.team_id, "Best")
    send(host, f"judging/writeups/rubric/{criterion.pk}/", title="Rigour", max_points=7, description="Held-out data")
    assert all(words in Pages(ada).read("writeups/own/") for words in ("Rigour", "7 points", "Held-out data"))
    send(host, f"judging/writeups/rubric/{criterion.pk}/remove/")
    send(host, f"judging/writeups/awards/{award.pk}/take-back/")
    assert list(rubric.criteria_for(host)) == list(awards.awards_for(host)) == []
