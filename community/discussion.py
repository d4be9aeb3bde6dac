"""Reading a competition's discussion. Every query starts from `readable`."""

import unicodedata
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from accounts.refusals import invalid, not_found
from community.models import Post, Vote
from competitions.models import Role
from competitions.viewer import Viewer

ORDERS = {"active": "-active_at", "new": "-created_at", "votes": "-vote_count"}
MAX_SEARCH_WORDS = 10
THREAD = Coalesce("topic", "pk")


def readable(viewer: Viewer) -> QuerySet[Post]:
    """A hidden post is for staff and its author alone, and a hidden topic takes its replies with it."""
    posts = viewer.competition.posts.all()
    if viewer.is_staff:
        return posts
    open_post, open_topic = Q(hidden_for=""), Q(topic=None) | Q(topic__hidden_for="")
    if viewer.person.is_authenticated:
        open_post |= Q(author=viewer.user)
        open_topic |= Q(topic__author=viewer.user)
    return posts.filter(open_post, open_topic)


def topics(viewer: Viewer, search: str = "", order: str = "active") -> QuerySet[Post]:
    """Pinned ones first. A search finds the topics in which each word occurs, in the title, the text or a reply."""
    if order not in ORDERS:
        raise invalid("order", f"The order is one of {', '.join(ORDERS)}.")
    found = _for_display(viewer).filter(topic=None)
    for word in _words(search):
        found = found.filter(pk__in=readable(viewer).filter(search_text__contains=word).values(thread_id=THREAD))
    return found.order_by("-pinned", ORDERS[order], "-pk")


def best_matches(viewer: Viewer, found: Iterable[Post], search: str) -> dict[int, Post]:
    """For each of these topics, the first of its posts that holds all the words, if one does."""
    if not (words := _words(search)):
        return {}
    matching = readable(viewer).filter(*(Q(search_text__contains=word) for word in words))
    ids = [topic.pk for topic in found]
    first: dict[int, int] = {}
    for thread_id, post_id in (
        matching.filter(Q(pk__in=ids) | Q(topic__in=ids)).order_by("pk").values_list(THREAD, "pk")
    ):
        first.setdefault(thread_id, post_id)
    return {post.topic_id or post.pk: post for post in readable(viewer).filter(pk__in=first.values())}


def post_for(viewer: Viewer, post_id: int) -> Post:
    post = _for_display(viewer).filter(pk=post_id).first()
    if post is None:
        raise not_found()
    return post


def topic_for(viewer: Viewer, topic_id: int) -> Post:
    topic = post_for(viewer, topic_id)
    if topic.topic_id:
        raise not_found()
    return topic


def replies(viewer: Viewer, topic: Post) -> QuerySet[Post]:
    return _for_display(viewer).filter(topic=topic).order_by("pk")


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _words(search: str) -> list[str]:
    return folded(search).split()[:MAX_SEARCH_WORDS]


def _for_display(viewer: Viewer) -> QuerySet[Post]:
    roles = Role.objects.filter(competition=viewer.competition, user=OuterRef("author"))
    own_votes = Vote.objects.filter(post=OuterRef("pk"), user=viewer.person.pk or 0)
    posts = readable(viewer).select_related("author").defer("search_text")
    return posts.annotate(author_role=Subquery(roles.values("kind")), voted=Exists(own_votes))
