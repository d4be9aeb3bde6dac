"""Writing in the discussion: topics, replies, one's own edits, and votes."""

from django.db.models import Count, Max, Q
from django.utils import timezone

from accounts.refusals import Refusal, forbidden, invalid
from accounts.throttle import Throttle
from accounts.validation import check
from community.discussion import post_for, topic_for
from community.models import Post
from community.search import folded
from community.writing import markdown_source, one_line, require_taking_part, spend
from competitions.locking import locked
from competitions.viewer import Viewer
from notifications.inbox import notify

POSTS_A_MINUTE = Throttle("posts-minute", 10, 60, "You are posting very fast.")
POSTS_AN_HOUR = Throttle("posts-hour", 120, 3600, "You have posted a great deal this hour.")
SMALL_CHANGES = Throttle("post-changes", 60, 60, "You are voting or editing very fast.")


def start_topic(viewer: Viewer, title: str, body: str) -> Post:
    with locked(viewer.competition):
        require_taking_part(viewer)
        topic = Post(competition=viewer.competition, author=viewer.user)
        _write(topic, title, body)
        spend(viewer, POSTS_A_MINUTE, POSTS_AN_HOUR)
    return post_for(viewer, topic.pk)


def reply(viewer: Viewer, topic_id: int, body: str) -> Post:
    with locked(viewer.competition):
        require_taking_part(viewer)
        topic = topic_for(viewer, topic_id)
        _require_open(viewer, topic)
        post = Post(competition=viewer.competition, topic=topic, author=viewer.user)
        _write(post, "", body)
        spend(viewer, POSTS_A_MINUTE, POSTS_AN_HOUR)
        recount(topic)
        text = f"{viewer.competition}: {viewer.user} replied in “{topic.title}”."
        notify(_participants(viewer, topic) - {viewer.user.pk}, text, post.get_absolute_url())
    return post_for(viewer, post.pk)


def editable_post(viewer: Viewer, post_id: int) -> Post:
    require_taking_part(viewer)
    post = _own_post(viewer, post_id)
    _require_open(viewer, post)
    return post


def edit_post(viewer: Viewer, post_id: int, *, title: str | None = None, body: str | None = None) -> Post:
    with locked(viewer.competition):
        post = editable_post(viewer, post_id)
        post.edited_at = timezone.now()
        _write(post, post.title if title is None else title, post.body if body is None else body)
        spend(viewer, SMALL_CHANGES)
    return post


def delete_post(viewer: Viewer, post_id: int) -> None:
    """Other people's replies outlive their topic, which keeps only its title."""
    with locked(viewer.competition):
        post = _own_post(viewer, post_id)
        topic = post.thread
        if post.topic:
            post.delete()
            recount(topic)
        else:
            topic.votes.all().delete()
            topic.deleted, topic.author, topic.body, topic.vote_count = True, None, "", 0
            topic.search_text = folded(topic.title)
            topic.save()
        if topic.deleted and not topic.replies.exists():
            topic.delete()


def vote(viewer: Viewer, post_id: int, *, up: bool) -> Post:
    """Give one's vote, or take it back. Doing either twice changes nothing."""
    with locked(viewer.competition):
        require_taking_part(viewer)
        post = post_for(viewer, post_id)
        if post.author_id == viewer.user.pk:
            raise Refusal("own_post", "You cannot vote for your own post.")
        if post.deleted:
            raise Refusal("deleted", "This post was deleted.")
        spend(viewer, SMALL_CHANGES)
        if up:
            post.votes.get_or_create(user=viewer.user)
        else:
            post.votes.filter(user=viewer.user).delete()
        Post.objects.filter(pk=post.pk).update(vote_count=post.votes.count())
    return post_for(viewer, post_id)


def is_open(viewer: Viewer, post: Post) -> bool:
    """Whether moderation leaves the viewer free to answer or edit it."""
    return viewer.is_staff or not (post.hidden_for or post.thread.hidden_for or post.thread.locked)


def recount(topic: Post) -> None:
    shown = topic.replies.filter(hidden_for="").aggregate(count=Count("pk"), latest=Max("created_at"))
    Post.objects.filter(pk=topic.pk).update(reply_count=shown["count"], active_at=shown["latest"] or topic.created_at)


def _own_post(viewer: Viewer, post_id: int) -> Post:
    post = post_for(viewer, post_id)
    if post.author_id != viewer.user.pk:
        raise forbidden("Only its author can change a post.")
    return post


def _require_open(viewer: Viewer, post: Post) -> None:
    if not is_open(viewer, post):
        raise Refusal("locked", f"A moderator has {'locked this topic' if post.thread.locked else 'hidden this'}.")


def _write(post: Post, title: str, body: str) -> None:
    post.title, post.body = one_line(title), markdown_source(body)
    if bool(post.title) == bool(post.topic_id):
        raise invalid("title", "A reply has no title." if post.topic_id else "Give the topic a title.")
    if not post.body:
        raise invalid("body", "Write something first.")
    post.search_text = folded(f"{post.title}\n{post.body}")
    check(post)
    post.save()


def _participants(viewer: Viewer, topic: Post) -> set[int]:
    """Those who wrote in the topic and can still read it."""
    competition = viewer.competition
    posts = competition.posts.filter(Q(pk=topic.pk) if topic.hidden_for else Q(pk=topic.pk) | Q(topic=topic))
    still_here = Q(author__in=competition.memberships.values("user")) | Q(author__in=competition.roles.values("user"))
    return set(posts.filter(still_here).values_list("author", flat=True))
