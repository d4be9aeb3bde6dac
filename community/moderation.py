"""What judges and organizers do to other people's posts and write-ups. Each step is logged."""

from community.discussion import post_for, topic_for
from community.models import Post, Writeup
from community.posting import recount
from community.writeups import refresh_board, writeup_of
from community.writing import reason_given
from competitions.audit import log
from competitions.locking import locked
from competitions.teams import notify_team
from competitions.viewer import Viewer
from notifications.inbox import notify


def hide_post(viewer: Viewer, post_id: int, reason: str) -> Post:
    viewer.require_staff()
    return _set_post_hidden(viewer, post_id, reason_given(reason))


def restore_post(viewer: Viewer, post_id: int) -> Post:
    viewer.require_staff()
    return _set_post_hidden(viewer, post_id, "")


def arrange_topic(viewer: Viewer, topic_id: int, *, pin: bool | None = None, lock: bool | None = None) -> Post:
    viewer.require_staff()
    with locked(viewer.competition):
        topic = topic_for(viewer, topic_id)
        if pin is not None and pin != topic.pinned:
            topic.pinned = pin
            log(viewer, "pin", f"{'Pinned' if pin else 'Unpinned'} the topic “{topic.title}”.")
        if lock is not None and lock != topic.locked:
            topic.locked = lock
            log(viewer, "lock", f"{'Locked' if lock else 'Unlocked'} the topic “{topic.title}”.")
        topic.save(update_fields=["pinned", "locked"])
    return topic


def hide_writeup(viewer: Viewer, team_id: int, reason: str) -> Writeup:
    viewer.require_staff()
    return _set_writeup_hidden(viewer, team_id, reason_given(reason))


def restore_writeup(viewer: Viewer, team_id: int) -> Writeup:
    viewer.require_staff()
    return _set_writeup_hidden(viewer, team_id, "")


def _set_post_hidden(viewer: Viewer, post_id: int, reason: str) -> Post:
    with locked(viewer.competition):
        post = post_for(viewer, post_id)
        if post.hidden_for != reason:
            post.hidden_for = reason
            post.save(update_fields=["hidden_for"])
            recount(post.thread)
            what = f"{'reply in' if post.topic_id else 'topic'} “{post.thread.title}”"
            author = post.author or "a deleted account"
            log(viewer, "moderate_post", f"The {what} by {author} was {_outcome(reason)}")
            text = f"{viewer.competition}: your {what} was {_outcome(reason)}"
            notify([post.author_id] if post.author_id else [], text, post.get_absolute_url())
    return post


def _set_writeup_hidden(viewer: Viewer, team_id: int, reason: str) -> Writeup:
    with locked(viewer.competition):
        writeup = writeup_of(viewer, team_id)
        if writeup.hidden_for != reason:
            writeup.hidden_for = reason
            writeup.save(update_fields=["hidden_for"])
            log(viewer, "moderate_writeup", f"The write-up of “{writeup.team}” was {_outcome(reason)}")
            notify_team(writeup.team, f"Your team's write-up was {_outcome(reason)}")
            refresh_board(viewer.competition)
    return writeup


def _outcome(reason: str) -> str:
    return f"hidden: {reason}" if reason else "restored."
