from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from accounts.refusals import not_found
from competitions.models import Competition


@contextmanager
def locked(competition: Competition) -> Iterator[None]:
    """Run a short transaction that has the competition to itself, with `competition` brought up to date.

    Every change to a competition, its teams or its results takes this one lock, so no two can interleave.
    SQLite ignores the row lock; there, an IMMEDIATE transaction does the same job.
    """
    with transaction.atomic():
        try:
            competition.refresh_from_db(from_queryset=Competition.objects.select_for_update(no_key=True))
        except Competition.DoesNotExist:
            raise not_found() from None
        yield


@contextmanager
def locked_event(competition: Competition) -> Iterator[None]:
    """Lock every track of the competition's event too, in id order, for rules that span tracks."""
    with transaction.atomic():
        if competition.event_id:
            tracks = Competition.objects.filter(event_id=competition.event_id)
            list(tracks.select_for_update(no_key=True).order_by("id").values_list("id"))
        with locked(competition):
            yield
