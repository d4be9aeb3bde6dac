"""Reading a competition's discussion. Every query starts from `readable`."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from accounts.refusals import invalid, not_found
from community.models import Post, Vote
from competitions.models import Role
from competitions.viewer import Viewer

ORDERS = {"active": "-active_at", "new": "-created_at", "votes": "-vote_count"}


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


def topics(viewer: Viewer, order: str = "active", among: Iterable[int] | None = None) -> QuerySet[Post]:
    """Pinned ones first."""
    if order not in ORDERS:
        raise invalid("order", f"The order is one of {', '.join(ORDERS)}.")
    found = _for_display(viewer).filter(topic=None).order_by("-pinned", ORDERS[order], "-pk")
    return found if among is None else found.filter(pk__in=among)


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


def _for_display(viewer: Viewer) -> QuerySet[Post]:
    roles = Role.objects.filter(competition=viewer.competition, user=OuterRef("author"))
    own_votes = Vote.objects.filter(post=OuterRef("pk"), user=viewer.person.pk or 0)
    posts = readable(viewer).select_related("author").defer("search_text")
    return posts.annotate(author_role=Subquery(roles.values("kind")), voted=Exists(own_votes))
