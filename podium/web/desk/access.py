"""The organizer's desk: who may join, and who judges and organizes."""

import hashlib

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse

from competitions import editing, joining, staff
from competitions.models import Access, Admission
from competitions.viewer import Viewer
from podium.addresses import absolute_url
from podium.web.competition_forms import ZonedForm
from podium.web.doors import action, competition_page, go_to, paginate, posted, require_unchanged, show, text


class AccessForm(ZonedForm):
    field_names = ("access",)
    roster = forms.CharField(
        label="Roster or domains",
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="One user name or domain a line. Someone who signs up after being listed also needs the join link.",
    )


def join_link(request: HttpRequest, viewer: Viewer) -> str:
    """The address to share with competitors. Only organizers get one that carries the code."""
    competition = viewer.competition
    if competition.access == Access.OPEN:
        return absolute_url(request, competition.get_absolute_url())
    return absolute_url(request, reverse("join_link", args=[competition.join_code])) if viewer.is_organizer else ""


def _stored(viewer: Viewer) -> dict[str, str]:
    names = viewer.competition.roster.order_by("name").values_list("name", flat=True)
    return {"access": viewer.competition.access, "roster": "\n".join(names)}


def _fingerprint(viewer: Viewer) -> str:
    return hashlib.sha256(repr(_stored(viewer)).encode()).hexdigest()


@competition_page
def access_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_organizer()
    competition = viewer.competition
    requests = competition.admissions.exclude(status=Admission.Status.REMOVED).select_related("user")
    return show(
        request,
        viewer,
        "desk/access.html",
        form=AccessForm(initial=_stored(viewer)),
        shown=_fingerprint(viewer),
        join_link=join_link(request, viewer),
        page=paginate(request, requests.order_by("-status", "id")),
        roles=competition.roles.select_related("user").order_by("-kind", "id"),
    )


@action("desk_access")
def save_access(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_organizer()
    require_unchanged(request, _fingerprint(viewer))
    values = posted(request, AccessForm)
    editing.update_settings(viewer, access=values["access"])
    if values["access"] in (Access.ROSTER, Access.DOMAIN):
        joining.set_roster(viewer, values["roster"])
    return "Saved."


@action("desk_access")
def renew_code(request: HttpRequest, viewer: Viewer) -> str:
    joining.renew_join_code(viewer)
    return "The old code and link no longer work."


@action("desk_access")
def decide(request: HttpRequest, viewer: Viewer) -> str:
    approve, username = request.POST.get("verdict") == "approve", text(request.POST, "username")
    joining.decide_request(viewer, username, approve=approve)
    return f"{username} is {'approved' if approve else 'declined'}."


@action("desk_access")
def add_staff(request: HttpRequest, viewer: Viewer) -> str:
    role = staff.add_staff(viewer, text(request.POST, "username"), text(request.POST, "role"))
    return f"Added {role.user} as {role.kind}."


@action("desk_access")
def remove_staff(request: HttpRequest, viewer: Viewer) -> HttpResponse | str:
    username = text(request.POST, "username")
    staff.remove_staff(viewer, username)
    if username != viewer.user.username:
        return f"{username} is removed."
    messages.success(request, f"You no longer organize {viewer.competition}.")
    return go_to(request, reverse("home"))


urlpatterns = [
    path("", access_page, name="desk_access"),
    path("save/", save_access, name="save_access"),
    path("renew-code/", renew_code, name="renew_code"),
    path("decide/", decide, name="decide_request"),
    path("staff/add/", add_staff, name="add_staff"),
    path("staff/remove/", remove_staff, name="remove_staff"),
]
