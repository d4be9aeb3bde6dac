from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from accounts.refusals import not_found
from competitions.models import Competition, Event


@contextmanager
def locked(competition: Competition) -> Iterator[None]:
    """Run a short transaction that has the competition to itself, with `competition` brought up to date.

    Every change to a competition, its teams or its results takes this one lock, so no two can interleave.
    SQLite ignores the row lock; there, an IMMEDIATE transaction does the same job.
    If the transaction fails, `competition` is rolled back with it: the page that shows the refusal reads it.
    """
    stored = {}
    try:
        with transaction.atomic():
            try:
                competition.refresh_from_db(from_queryset=Competition.objects.select_for_update(no_key=True))
            except Competition.DoesNotExist:
                raise not_found() from None
            stored = {field.attname: getattr(competition, field.attname) for field in Competition._meta.concrete_fields}
            yield
    except BaseException:
        for name, value in stored.items():
            setattr(competition, name, value)
        raise


@contextmanager
def locked_event(competition: Competition, joining: Event | None = None) -> Iterator[None]:
    """Lock the competition's event too, or the one that it is `joining`, for rules that span tracks."""
    while True:
        event_id = competition.event_id
        with transaction.atomic():
            if either := event_id or (joining and joining.pk):
                lock_tracks(either)
            with locked(competition):
                # Otherwise the copy in hand was stale, and the wrong tracks are locked.
                if competition.event_id == event_id:
                    yield
                    return


def lock_tracks(event_id: int) -> None:
    """Lock an event, so that it gains and loses no track, and then its tracks in id order."""
    list(Event.objects.filter(pk=event_id).select_for_update(no_key=True).values_list("id"))
    list(Competition.objects.filter(event_id=event_id).select_for_update(no_key=True).order_by("id").values_list("id"))
