"""What organizers tell everyone. Whoever sees the competition reads it."""

from django.db.models import QuerySet
from django.utils import timezone

from accounts.refusals import not_found
from accounts.throttle import Throttle
from accounts.validation import check
from community.models import Announcement
from community.writing import markdown_source, one_line, spend
from competitions.audit import log
from competitions.locking import locked
from competitions.models import Competition
from competitions.viewer import Viewer
from notifications.inbox import notify

IN_THE_BAR = 3
ANNOUNCING = Throttle("announcements", 10, 60, "Each announcement goes to every competitor.")


def announcements_for(viewer: Viewer) -> QuerySet[Announcement]:
    return viewer.competition.announcements.select_related("author")


def latest(viewer: Viewer) -> list[Announcement]:
    """Those that every page of the competition shows until its reader dismisses them."""
    return list(viewer.competition.announcements.all()[:IN_THE_BAR])


def announce(viewer: Viewer, title: str, body: str = "") -> Announcement:
    viewer.require_organizer()
    competition = viewer.competition
    with locked(competition):
        announcement = Announcement(competition=competition, author=viewer.user)
        _write(announcement, title, body)
        spend(viewer, ANNOUNCING)
        log(viewer, "announce", f"Announced “{announcement.title}”.")
        competitors = competition.memberships.values_list("user", flat=True)
        notify(competitors, f"{competition}: {announcement.title}", announcement.get_absolute_url())
    return announcement


def correct(viewer: Viewer, announcement_id: int, *, title: str | None = None, body: str | None = None) -> Announcement:
    """It shows again to those who dismissed it, but sends no second notification."""
    viewer.require_organizer()
    with locked(viewer.competition):
        announcement = _find(viewer, announcement_id)
        announcement.revision += 1
        announcement.edited_at = timezone.now()
        _write(
            announcement, announcement.title if title is None else title, announcement.body if body is None else body
        )
        log(viewer, "announce", f"Corrected the announcement “{announcement.title}”.")
    return announcement


def withdraw(viewer: Viewer, announcement_id: int) -> None:
    viewer.require_organizer()
    with locked(viewer.competition):
        announcement = _find(viewer, announcement_id)
        announcement.delete()
        _count_change(viewer.competition)
        log(viewer, "announce", f"Withdrew the announcement “{announcement.title}”.")


def _find(viewer: Viewer, announcement_id: int) -> Announcement:
    announcement = announcements_for(viewer).filter(pk=announcement_id).first()
    if announcement is None:
        raise not_found()
    return announcement


def _write(announcement: Announcement, title: str, body: str) -> None:
    announcement.title, announcement.body = one_line(title), markdown_source(body)
    check(announcement)
    announcement.save()
    _count_change(announcement.competition)


def _count_change(competition: Competition) -> None:
    competition.write(announcements_version=competition.announcements_version + 1)
