"""Checks of a running site. Each returns what it found, or raises with what to do."""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar
from urllib.request import urlopen

from django.apps import apps
from django.conf import settings
from django.core import mail
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from accounts.users import create_user
from competitions import editing
from competitions.locking import locked
from competitions.models import Competition
from competitions.storage import keys_of, room_left
from competitions.viewer import Viewer
from notifications.dispatch import QUEUES, dispatch, queue_length
from podium.addresses import site_url
from podium.operations import health, tasks
from podium.operations.references import referenced_keys
from podium.operations.schema import is_up_to_date
from submissions import corrections, intake
from submissions.models import Result

T = TypeVar("T")

PARTS = ("database", "disk", "files", "broker", "scoring", "slow queue", "scheduler", "web", "mail")
SOLUTION = b"id,y,Usage\n1,0,Public\n2,0,Public\n3,0,Private\n4,0,Private\n"
PREDICTIONS = b"id,y\n1,1\n2,2\n3,3\n4,5\n"
EXPECTED = (1.5, 4.0)


class Finding(Exception):
    """What is wrong, and what to do about it."""


class Doctor:
    def __init__(self, patience: float) -> None:
        self.patience = patience

    def examine(self, part: str) -> str:
        return getattr(self, part.replace(" ", "_"))()

    def database(self) -> str:
        if not is_up_to_date():
            raise Finding(f"Its tables are missing or old. Is {settings.DATA_DIR} the site's? Run `podium migrate`.")
        return connection.display_name

    def disk(self) -> str:
        health.check_disk()
        return f"{room_left() / 1e9:,.1f} GB free in {settings.DATA_DIR}"

    def files(self) -> str:
        health.check_storage()
        named = referenced_keys(apps.get_models())
        absent = named - {key for competition in Competition.objects.only("uid") for key in keys_of(competition)}
        # Asking again leaves out the files that were deleted, with their rows, during the listing.
        if absent and (absent := absent & referenced_keys(apps.get_models())):
            raise Finding(f"{len(absent):,} are missing, such as {min(absent)}. All hosts need one folder or bucket.")
        return f"all {len(named):,} are there"

    def broker(self) -> str:
        lengths = [queue_length(queue) for queue in QUEUES]
        if None in lengths:
            raise Finding("It does not answer. Check REDIS_URL.")
        return f"{'Redis' if settings.REDIS_URL else 'a folder'}, {sum(filter(None, lengths))} messages waiting"

    def scoring(self) -> str:
        with _draft() as organizer:
            corrections.set_solution(organizer, ContentFile(SOLUTION, "solution.csv"))
            started = time.monotonic()
            trial = intake.submit_trial(organizer, ContentFile(PREDICTIONS, "predictions.csv"))
            result = self._awaited(Result.objects.filter(submission=trial).first, "podium worker scoring")
        if (result.public, result.private) != EXPECTED:
            cause = result.fault or result.error or f"It gave {result.public} and {result.private}, not {EXPECTED}."
            raise Finding(f"A worker could not score a file. {cause}")
        return f"a worker scored a file correctly in {1000 * (time.monotonic() - started):,.0f} ms"

    def slow_queue(self) -> str:
        word = uuid.uuid4().hex
        dispatch(tasks.echo.name, word)
        if self._awaited(lambda: cache.get(f"echo:{word}"), "podium worker slow") != tasks.signed(word):
            raise Finding("Its worker has another secret key. Give every host the same PODIUM_SECRET_KEY.")
        return "a worker answered"

    def scheduler(self) -> str:
        self._awaited(lambda: (tasks.seconds_since_pulse() or 60) < 30, "podium beat")
        return "running"

    def web(self) -> str:
        try:
            urlopen(f"{site_url()}/healthz", timeout=self.patience).close()
        except OSError as error:
            raise Finding(f"{site_url()}/healthz: {error}. Is PODIUM_URL the site's address?") from error
        return f"{site_url()} answers"

    def mail(self) -> str:
        with mail.get_connection():
            return "the server accepts a connection" if settings.MAIL_ENABLED else "not set up, and not needed"

    def _awaited(self, outcome: Callable[[], T | None], command: str) -> T:
        deadline = time.monotonic() + self.patience
        while not (found := outcome()):
            if time.monotonic() > deadline:
                raise Finding(f"No answer in {self.patience:g} s. Is `podium serve` or `{command}` running?")
            time.sleep(0.02)
        return found


@contextmanager
def _draft() -> Iterator[Viewer]:
    """A competition that is never launched, and its organizer. Both are gone afterwards."""
    name, now = f"doctor-{uuid.uuid4().hex[:12]}", timezone.now()
    user = create_user(name, organizer=True)
    try:
        organizer = editing.create_competition(
            user, slug=name, title=name, metric="mae", starts_at=now, ends_at=now + timedelta(days=1)
        )
        try:
            yield organizer
        finally:
            with locked(organizer.competition):
                editing.erase(organizer.competition)
    finally:
        user.delete()
