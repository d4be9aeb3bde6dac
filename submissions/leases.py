"""The database is the queue of record: a worker claims a row, renews its lease, and writes only while it holds."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, TypeVar

from django.db import DatabaseError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from notifications.dispatch import SLOW_QUEUE, queue_length
from submissions.models import Job

J = TypeVar("J", bound=Job)

LEASE = timedelta(seconds=12)
RESEND_AFTER = timedelta(seconds=5)
# A worker that hangs stops renewing after this long.
LONGEST_HOLD = timedelta(minutes=30)
MAX_ATTEMPTS = 3
SWEEP_BATCH = 300
DONE = {"due_at": None, "claim": None}


def waiting() -> dict[str, object]:
    """The fields of a row whose message is about to be sent."""
    return {"due_at": timezone.now() + RESEND_AFTER, "claim": None}


@contextmanager
def claimed(model: type[J], pk: int) -> Iterator[QuerySet[J]]:
    """Yield a query that finds the row for as long as this worker's claim holds; it finds none if the claim failed."""
    claim = uuid.uuid4()
    row = model._default_manager.filter(pk=pk)
    free = row.filter(claim=None, due_at__isnull=False)
    if not free.update(claim=claim, due_at=timezone.now() + LEASE, attempts=F("attempts") + 1):
        yield row.none()
        return
    held = row.filter(claim=claim)
    with renewed(held, LEASE):
        yield held


@contextmanager
def renewed(held: QuerySet[Any], lease: timedelta) -> Iterator[None]:
    """Keep the rows' `due_at` ahead of the clock meanwhile."""
    finished = threading.Event()
    threading.Thread(target=_renew, args=(held, lease, finished), daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def release_overdue(model: type[Job], queue: str = SLOW_QUEUE) -> list[int]:
    """Free the rows whose worker or message was lost, longest overdue first, and return their ids.

    No more messages count as lost than the queue lacks, so a backlog or stopped workers pile up no duplicates.
    """
    rows = model._default_manager
    overdue = rows.filter(due_at__lte=timezone.now()).order_by("due_at").values_list("pk", flat=True)
    if not overdue.exists():
        return []
    ids = list(overdue.exclude(claim=None)[:SWEEP_BATCH])
    if (queued := queue_length(queue)) is not None:
        lacking = rows.filter(claim=None, due_at__isnull=False).count() - queued
        ids += overdue.filter(claim=None)[: max(0, min(lacking, SWEEP_BATCH))]
    if ids:
        overdue.filter(pk__in=ids).update(**waiting())
    return ids


def _renew(held: QuerySet[Any], lease: timedelta, finished: threading.Event) -> None:
    give_up = time.monotonic() + LONGEST_HOLD.total_seconds()
    while not finished.wait(lease.total_seconds() / 4) and time.monotonic() < give_up:
        with suppress(DatabaseError):
            held.update(due_at=timezone.now() + lease)
        connection.close()
