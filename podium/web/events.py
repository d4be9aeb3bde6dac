"""An event's page, and editing its tracks."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache

from accounts.users import require_organizer_rights
from competitions import events
from competitions.models import Competition, Event, Role
from competitions.viewer import view
from podium.addresses import absolute_url
from podium.web.doors import action, bound_data, errors_into, go_to, held_codes, text
from podium.web.home import as_cards
from submissions import event_tracks


class EventForm(forms.ModelForm):
    class Meta:
        model = Event
        fields = events.SETTINGS
        widgets = {"description": forms.Textarea({"rows": 6})}
        help_texts = {
            "description": "Markdown.",
            "one_track_per_person": "Tracks that share a solution always allow only one each.",
        }


def create(request: HttpRequest) -> HttpResponse:
    require_organizer_rights(request.user)
    form = EventForm(bound_data(request))
    if form.is_valid():
        with errors_into(form):
            return redirect(events.create_event(request.user, **form.cleaned_data))
    return render(request, "events/form.html", {"form": form})


@never_cache
def event_page(request: HttpRequest, event_slug: str) -> HttpResponse:
    event, tracks = events.view_event(request.user, event_slug, held_codes(request))
    context = {"event": event, "tracks": as_cards(request, tracks), "manages": events.manages(request.user, event)}
    if context["manages"]:
        context["join_link"] = absolute_url(request, reverse("join_link", args=[event.join_code]))
        context["candidates"] = Competition.objects.filter(
            event=None, roles__user=request.user.pk, roles__kind=Role.Kind.ORGANIZER
        ).order_by("-id")
    return render(request, "events/page.html", context)


def edit(request: HttpRequest, event_slug: str) -> HttpResponse:
    event, _ = events.view_event(request.user, event_slug, held_codes(request))
    events.require_manager(request.user, event)
    form = EventForm(bound_data(request), instance=event)
    if form.is_valid():
        with errors_into(form):
            events.update_event(request.user, event, **form.cleaned_data)
            return redirect(event)
    return render(request, "events/form.html", {"form": form, "event": event})


@action("home")
def change_track(request: HttpRequest, event_slug: str) -> HttpResponse:
    event, _ = events.view_event(request.user, event_slug, held_codes(request))
    events.require_manager(request.user, event)
    viewer = view(request.user, text(request.POST, "competition"))
    if viewer.competition.event_id == event.pk:
        event_tracks.remove_track(viewer)
        messages.success(request, f"{viewer.competition} is no longer a track.")
    else:
        event_tracks.add_track(viewer, event)
        messages.success(request, f"{viewer.competition} is now a track.")
    return go_to(request, event.get_absolute_url())


urlpatterns = [
    path("new/", create, name="new_event"),
    path("<slug:event_slug>/", event_page, name="event"),
    path("<slug:event_slug>/edit/", edit, name="edit_event"),
    path("<slug:event_slug>/tracks/", change_track, name="change_track"),
]
