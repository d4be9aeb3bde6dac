"""Events: one page for several competitions. Adding a track is in `submissions.event_tracks`."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from accounts.refusals import Refusal, forbidden, not_found
from accounts.users import Person, require_organizer_rights, signed_in
from accounts.validation import save_unique, storable
from competitions.editing import free_slug
from competitions.locking import lock_tracks
from competitions.models import Competition, Event, Membership, Role
from competitions.viewer import visible_competitions

SETTINGS = ("title", "description", "one_track_per_person")


def create_event(person: Person, *, title: str, slug: str = "", **values: Any) -> Event:
    event = Event(owner=require_organizer_rights(person), title=title, slug=slug or free_slug(Event, title), **values)
    save_unique(event, "slug", "Another event has this address.")
    return event


def view_event(person: Person, slug: str, codes: Collection[str] = ()) -> tuple[Event, QuerySet[Competition]]:
    """An event and the tracks that this person may see. Without any, it does not exist for them."""
    event = Event.objects.filter(slug=storable(slug)).first()
    if event is None:
        raise not_found()
    tracks = visible_competitions(person, codes).filter(event=event).order_by("id")
    if not (manages(person, event) or event.join_code in codes or tracks.exists()):
        raise not_found()
    return event, tracks


def manages(person: Person, event: Event) -> bool:
    """Its owner does, and whoever organizes all of its tracks."""
    if not person.is_authenticated:
        return False
    own = Role.objects.filter(user_id=person.pk, kind=Role.Kind.ORGANIZER).values("competition")
    return event.owner_id == person.pk or (event.tracks.exists() and not event.tracks.exclude(pk__in=own).exists())


def require_manager(person: Person, event: Event) -> None:
    if not manages(signed_in(person), event):
        raise forbidden("Only the event's organizers can do this.")


@transaction.atomic
def update_event(person: Person, event: Event, **values: Any) -> None:
    require_manager(person, event)
    lock_tracks(event.pk)
    # Saving the caller's copy could bring back a replaced join code.
    fresh = Event.objects.get(pk=event.pk)
    for name in values.keys() & SETTINGS:
        setattr(fresh, name, values[name])
    if fresh.one_track_per_person:
        require_one_track_each(list(fresh.tracks.all()))
    save_unique(fresh, "slug", "Another event has this address.")
    event.refresh_from_db()


def require_one_track_each(tracks: Collection[Competition]) -> None:
    entries = Membership.objects.filter(competition__in=tracks).order_by().values("user__username")
    if twice := next(iter(entries.annotate(tracks=Count("id")).filter(tracks__gt=1)[:1]), None):
        raise Refusal("one_track_only", f"{twice['user__username']} is already in more than one of these tracks.")
