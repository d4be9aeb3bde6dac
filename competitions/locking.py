from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from accounts.refusals import not_found
from competitions.models import Competition, Event

# How long a lock's holder may say nothing to PostgreSQL before it counts as gone, as after a power cut on its host.
# The server would otherwise keep the lock for hours. Work on all of a large competition needs the longer limit.
BRIEF_SILENCE_SECONDS = 10
LONGEST_SILENCE_SECONDS = 300


@contextmanager
def locked(competition: Competition, *, brief: bool = False) -> Iterator[None]:
    """Run a short transaction that has the competition to itself, with `competition` brought up to date.

    Every change to a competition, its teams or its results takes this one lock, so no two can interleave.
    SQLite ignores the row lock; there, an IMMEDIATE transaction does the same job.
    If the transaction fails, `competition` is rolled back with it: the page that shows the refusal reads it.
    `brief` is for the frequent work on one submission, which is what a host is most likely to fail in.
    """
    # The limit lasts as long as the outermost transaction, which may do more than this.
    silence = BRIEF_SILENCE_SECONDS if brief and not connection.in_atomic_block else LONGEST_SILENCE_SECONDS
    stored = {}
    try:
        with transaction.atomic():
            _limit_silence(silence)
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
    _limit_silence(LONGEST_SILENCE_SECONDS)
    list(Event.objects.filter(pk=event_id).select_for_update(no_key=True).values_list("id"))
    list(Competition.objects.filter(event_id=event_id).select_for_update(no_key=True).order_by("id").values_list("id"))


def _limit_silence(seconds: int) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = %s", [f"{seconds}s"])
