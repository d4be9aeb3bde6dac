"""The list of announcements, the bar that every page polls, and the organizer's form."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path

from community import announcements
from community.models.talk import MAX_ANNOUNCEMENT, MAX_TITLE
from competitions.viewer import Viewer
from podium.templatetags.announcement_bar import announcement_items, news_headers
from podium.web.community.editor import BodyForm
from podium.web.doors import action, competition_page, page_or_action, paginate, polled, posted, show

A_PAGE = 20


class AnnouncementForm(BodyForm):
    title = forms.CharField(label="Headline", max_length=MAX_TITLE)


@competition_page
def all_announcements(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    page = paginate(request, announcements.announcements_for(viewer), A_PAGE)
    return show(request, viewer, "community/announcements.html", page=page)


@competition_page
def poll(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    version = str(viewer.competition.announcements_version)
    return polled(request, version, lambda: announcement_items(viewer), news_headers(viewer.competition))


@competition_page
def desk(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_organizer()
    page = paginate(request, announcements.announcements_for(viewer), A_PAGE)
    return show(
        request,
        viewer,
        "community/desk_announcements.html",
        page=page,
        rows=[(it, AnnouncementForm(initial={"title": it.title}, auto_id=f"edit-{it.pk}-%s")) for it in page],
        form=AnnouncementForm(),
        limit=MAX_ANNOUNCEMENT,
    )


@action("desk_announcements")
def announce(request: HttpRequest, viewer: Viewer) -> str:
    announcements.announce(viewer, **posted(request, AnnouncementForm))
    return "Announced. It appears on open pages within seconds."


@action("desk_announcements")
def correct(request: HttpRequest, viewer: Viewer, announcement_id: int) -> str:
    announcements.correct(viewer, announcement_id, **posted(request, AnnouncementForm))
    return "Corrected."


@action("desk_announcements")
def withdraw(request: HttpRequest, viewer: Viewer, announcement_id: int) -> str:
    announcements.withdraw(viewer, announcement_id)
    return "Withdrawn."


urlpatterns = [
    path("announcements/", all_announcements, name="announcements"),
    path("announcements/latest/", poll, name="poll_announcements"),
    path("desk/announcements/", page_or_action(desk, announce), name="desk_announcements"),
    path("desk/announcements/<int:announcement_id>/", correct, name="correct_announcement"),
    path("desk/announcements/<int:announcement_id>/withdraw/", withdraw, name="withdraw_announcement"),
]
