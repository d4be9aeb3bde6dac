import pytest
import time_machine
from django.utils import timezone

from community import discussion, moderation, posting
from community.models import Post
from community.models.talk import MAX_POST
from community.search import matches
from submissions import departures
from tests.builders import join, make_competition, make_user, viewer_for
from tests.community.scenes import Pages, appoint, audited, inbox, passer_by, refused


def titles(viewer, search="", order="active"):
    return [topic.title for topic in discussion.topics(viewer, order, matches(viewer, search))]


def test_whoever_sees_the_competition_reads_and_only_its_people_write(host, ada):
    topic = posting.start_topic(ada, "Folds", "Five?")
    posting.reply(appoint(host), topic.pk, "Ten.")
    assert "Ten." in Pages(passer_by(host)).read(f"discussion/{topic.pk}/")
    for outsider, code in [(passer_by(host), "not_signed_in"), (viewer_for(host, make_user()), "not_joined")]:
        with refused(code):
            posting.start_topic(outsider, "Hello", "there")
        with refused(code):
            posting.reply(outsider, topic.pk, "Hello")
        with refused(code):
            posting.vote(outsider, topic.pk, up=True)


def test_an_invite_only_discussion_is_reached_neither_directly_nor_through_another_competition(host):
    secret = make_competition(access="code")
    topic = posting.start_topic(secret, "Secret", "plans")
    for path in ("discussion/", f"discussion/{topic.pk}/", "announcements/", "announcements/latest/", "writeups/"):
        assert Pages(passer_by(secret)).get(path).status_code == 404
    assert Pages(host).get(f"discussion/posts/{topic.pk}/").status_code == 404
    assert Pages(host).post(f"discussion/posts/{topic.pk}/hide/", reason="Mine").status_code == 404


def test_orders_keep_pinned_topics_first(host, ada, bob):
    answered, liked, _ = (posting.start_topic(ada, title, "text") for title in ("answered", "liked", "newest"))
    posting.reply(bob, answered.pk, "yes")
    posting.vote(bob, liked.pk, up=True)
    assert titles(bob) == ["answered", "newest", "liked"]
    assert titles(bob, order="new") == ["newest", "liked", "answered"]
    assert titles(bob, order="votes") == ["liked", "newest", "answered"]
    moderation.arrange_topic(host, liked.pk, pin=True)
    assert titles(bob) == ["liked", "answered", "newest"]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("ГРАДИЕНТ", True),
        ("STRASSE", True),
        ("特徴", True),
        ("tuning бустинг", True),
        ("a%e", False),
        ("tuning x", False),
    ],
)
def test_search_takes_words_in_any_script_and_case_from_anywhere_in_a_topic(ada, bob, search, found):
    posting.start_topic(ada, "Other", "nothing alike")
    posting.reply(bob, posting.start_topic(ada, "Tuning", "Straße 特徴量").pk, "Градиентный бустинг")
    assert titles(bob, search) == ["Tuning"] * found


def test_a_search_result_quotes_and_links_to_the_reply_that_matched(ada, bob):
    reply = posting.reply(bob, posting.start_topic(ada, "Tips", "Share").pk, "filler " * 100 + "use CatBoost here")
    page = Pages(ada).read("discussion/?q=catboost")
    assert "use CatBoost here" in page and reply.get_absolute_url() in page


def test_a_vote_counts_once_and_never_for_oneself(ada, bob):
    topic = posting.start_topic(ada, "Idea", "text")
    assert [posting.vote(bob, topic.pk, up=up).vote_count for up in (True, True, False, False)] == [1, 1, 0, 0]
    with refused("own_post"):
        posting.vote(ada, topic.pk, up=True)


def test_a_reply_notifies_the_other_participants_who_are_still_here(host, ada, bob):
    gone, silent = join(host), join(host)
    topic = posting.start_topic(ada, "Leak?", "Look")
    posting.reply(gone, topic.pk, "No")
    departures.leave(gone)
    posting.reply(host, topic.pk, "Checking")
    posting.reply(bob, topic.pk, "Yes")
    assert inbox(ada)[0] == "Cup: bob replied in “Leak?”."
    assert [len(inbox(viewer)) for viewer in (ada, host, bob, gone, silent)] == [3, 1, 0, 0, 0]


def test_a_hidden_post_shows_only_to_staff_and_its_author_until_it_is_restored(host, ada, bob):
    topic = posting.start_topic(ada, "Help", "please")
    spoiler = posting.reply(bob, topic.pk, "the answers")
    with refused("forbidden"):
        moderation.hide_post(ada, spoiler.pk, "Dislike")
    moderation.hide_post(appoint(host), spoiler.pk, "Shares labels")
    for viewer, sees in [(ada, False), (passer_by(host), False), (bob, True), (host, True)]:
        assert ("the answers" in Pages(viewer).read(f"discussion/{topic.pk}/")) == sees
        assert titles(viewer, "answers") == ["Help"] * sees
    assert discussion.topic_for(ada, topic.pk).reply_count == 0
    assert inbox(bob) == ["Cup: your reply in “Help” was hidden: Shares labels"]
    with refused("locked"):
        posting.edit_post(bob, spoiler.pk, body="innocent")
    moderation.restore_post(host, spoiler.pk)
    assert titles(ada, "answers") == ["Help"]
    assert audited(host, "moderate_post") == [
        "The reply in “Help” by bob was hidden: Shares labels",
        "The reply in “Help” by bob was restored.",
    ]


def test_a_hidden_topic_takes_its_replies_with_it(host, ada, bob):
    topic = posting.start_topic(ada, "Spam", "buy")
    reply = posting.reply(bob, topic.pk, "no")
    moderation.hide_post(host, topic.pk, "Spam")
    assert titles(bob) == []
    with refused("not_found"):
        discussion.post_for(bob, reply.pk)
    posting.reply(host, topic.pk, "Stop it")
    assert inbox(bob) == []


def test_a_locked_topic_takes_replies_and_edits_from_staff_alone(host, ada):
    topic = posting.start_topic(ada, "Old", "text")
    with refused("forbidden"):
        moderation.arrange_topic(ada, topic.pk, pin=True)
    moderation.arrange_topic(host, topic.pk, lock=True)
    with refused("locked"):
        posting.reply(ada, topic.pk, "More")
    with refused("locked"):
        posting.edit_post(ada, topic.pk, body="More")
    posting.reply(host, topic.pk, "Closed")
    moderation.arrange_topic(host, topic.pk, lock=False)
    posting.reply(ada, topic.pk, "More")
    assert audited(host, "lock") == ["Locked the topic “Old”.", "Unlocked the topic “Old”."]


def test_only_authors_edit_and_delete_and_replies_outlive_their_topic(host, ada, bob):
    topic = posting.start_topic(ada, "Title", "first")
    reply = posting.reply(bob, topic.pk, "answer")
    for other in (bob, host):
        with refused("forbidden"):
            posting.edit_post(other, topic.pk, body="forged")
        with refused("forbidden"):
            posting.delete_post(other, topic.pk)
    assert posting.edit_post(ada, topic.pk, body="second").edited_at
    assert (titles(bob, "first"), titles(bob, "second")) == ([], ["Title"])
    posting.delete_post(ada, topic.pk)
    page = Pages(bob).read(f"discussion/{topic.pk}/")
    assert "answer" in page and "second" not in page and titles(bob, "second") == []
    assert Pages(bob).post(f"discussion/posts/{reply.pk}/delete/").json()["location"].endswith("/discussion/")
    assert not Post.objects.exists()


def test_posting_is_limited_in_size_and_rate(ada, bob):
    for title, body in [("x" * 151, "b"), ("t", "x" * (MAX_POST + 1)), (" ", "b"), ("t", " \n "), ("t", "a\0b")]:
        with refused("invalid"):
            posting.start_topic(ada, title, body)
    with time_machine.travel(timezone.now(), tick=False):
        topic = posting.start_topic(ada, "Full", "x\r\n" * (MAX_POST // 2))
        for _ in range(9):
            posting.reply(ada, topic.pk, "again")
        with refused("throttled"):
            posting.reply(ada, topic.pk, "once more")
        posting.reply(bob, topic.pk, "mine")
    assert discussion.topic_for(ada, topic.pk).reply_count == 10


def test_what_people_write_stays_text(ada, bob):
    markup = '"><img src=x onerror=alert(1)></textarea>'
    topic = posting.start_topic(ada, markup, f"{markup} [link](javascript:alert(1))")
    for viewer, path in [(bob, "?q=img"), (bob, f"{topic.pk}/"), (ada, f"posts/{topic.pk}/edit/")]:
        page = Pages(viewer).read(f"discussion/{path}")
        assert "&lt;img src=x" in page and "<img src=x" not in page and 'href="javascript' not in page


def test_a_deleted_account_leaves_its_posts_and_votes(ada, bob):
    topic = posting.start_topic(ada, "Kept", "text")
    reply = posting.reply(bob, topic.pk, "thanks")
    posting.vote(ada, reply.pk, up=True)
    ada.user.delete()
    assert "a deleted account" in Pages(bob).read(f"discussion/{topic.pk}/")
    assert reply.votes.count() == 1
    posting.reply(bob, topic.pk, "Anyone?")


def test_long_lists_take_no_more_queries_and_a_link_finds_its_page(host, ada, bob):
    topic = posting.start_topic(ada, "First", "word")
    posting.reply(bob, topic.pk, "word")
    pages, paths = Pages(ada), ["discussion/", "discussion/?q=word", f"discussion/{topic.pk}/"]
    pages.read("rules/")  # The first page renders the announcement bar for all others.
    few = [len(pages.queries(path)) for path in paths]
    common = {"competition": host.competition, "author": bob.user, "body": "word", "search_text": "word"}
    Post.objects.bulk_create(Post(title="More", **common) for _ in range(40))
    replies = Post.objects.bulk_create(Post(topic=topic, **common) for _ in range(40))
    assert [len(pages.queries(path)) for path in paths] == few
    for reply, page in [(replies[28], 1), (replies[29], 2)]:
        assert pages.get(f"discussion/posts/{reply.pk}/").url.endswith(f"?page={page}#post-{reply.pk}")
        assert f'id="post-{reply.pk}"' in pages.read(f"discussion/posts/{reply.pk}/")
