"""Events: several competitions as tracks under one page."""

from typing import Any

from django.db.models import Q
from django.urls import path
from rest_framework import serializers

from accounts.refusals import not_found
from competitions import events
from competitions.models import Event
from podium.addresses import absolute_url
from podium.api.areas.competition_shapes import CompetitionSummary, join_facts, summarised
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import Input
from podium.api.paging import page_of
from submissions import event_tracks


class EventSettings(Input):
    title = serializers.CharField()
    description = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)
    one_track_per_person = serializers.BooleanField(required=False)


class NewEvent(EventSettings):
    slug = serializers.CharField(required=False, help_text="Made from the title unless given.")


class EventSummary(serializers.Serializer):
    slug = serializers.CharField()
    title = serializers.CharField()
    one_track_per_person = serializers.BooleanField()


class EventDetails(EventSummary):
    description = serializers.CharField()
    url = serializers.CharField()
    tracks = CompetitionSummary(many=True)
    join_code = serializers.CharField(required=False, help_text="For the event's organizers alone.")
    join_link = serializers.CharField(required=False, help_text="For the event's organizers alone.")


class EventEndpoint(Endpoint):
    def event(self, slug: str) -> Event:
        return events.view_event(self.caller.person, slug)[0]

    def details(self, slug: str) -> dict[str, Any]:
        event, tracks = events.view_event(self.caller.person, slug, self.codes())
        return {
            **{name: getattr(event, name) for name in ("slug", *events.SETTINGS)},
            "url": absolute_url(self.request, event.get_absolute_url()),
            "tracks": summarised(self.caller, tracks),
            **(join_facts(self.request, event.join_code) if events.manages(self.caller.person, event) else {}),
        }


class Events(EventEndpoint):
    @operation("List events", parameters=[JOIN_CODE], reply=page_of(EventSummary), anonymous=True)
    def get(self) -> object:
        with_tracks = Q(pk__in=self.caller.competitions(self.codes()).values("event"))
        return self.page(Event.objects.filter(with_tracks | Q(owner=self.caller.person.pk or 0)).order_by("-id"))

    @operation("Create an event", body=NewEvent, reply=EventDetails, status=201)
    def post(self) -> object:
        return self.details(events.create_event(self.caller.user, **self.body).slug)


class OneEvent(EventEndpoint):
    @operation("Read an event", parameters=[JOIN_CODE], reply=EventDetails, anonymous=True)
    def get(self, event: str) -> object:
        return self.details(event)

    @operation("Change an event", body=EventSettings, reply=EventDetails)
    def patch(self, event: str) -> object:
        events.update_event(self.caller.user, self.event(event), **self.body)
        return self.details(event)


class Track(EventEndpoint):
    @operation("Add a competition to an event", reply=EventDetails)
    def put(self, event: str) -> object:
        event_tracks.add_track(self.viewer, self.event(event))
        return self.details(event)

    @operation("Take a competition out of an event")
    def delete(self, event: str) -> None:
        if self.viewer.competition.event != self.event(event):
            raise not_found()
        event_tracks.remove_track(self.viewer)


urlpatterns = [
    path("events/", Events.as_view()),
    path("events/<slug:event>/", OneEvent.as_view()),
    path("events/<slug:event>/tracks/<slug:slug>/", Track.as_view()),
]
