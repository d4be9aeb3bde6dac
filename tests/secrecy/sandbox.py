"""An empty site with a frozen clock and seeded randomness, so that one script builds the same site twice."""

import random
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from tempfile import TemporaryDirectory
from unittest import mock

import time_machine
from django.apps import apps
from django.conf import settings
from django.core import mail
from django.core.management.color import no_style
from django.db import connection, transaction
from django.test import override_settings
from django.utils import timezone

from podium.api.areas import leaderboard
from podium.page_cache import PageCache

START = datetime(2031, 3, 4, 12, tzinfo=UTC)
PACKAGES = ("podium", "community", "leaderboard", "submissions", "competitions", "accounts", "scoring")
_chance = random.Random()


def reseed(label=""):
    """What is drawn next depends on the label and the clock alone, not on how much was drawn before."""
    _chance.seed(f"{timezone.now()} {label}")


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def empty_site():
    """Yields the clock."""
    with (
        TemporaryDirectory(prefix="podium-files-") as folder,
        override_settings(
            STORAGES=settings.STORAGES | {"default": settings.FOLDER | {"OPTIONS": {"location": folder}}},
            MAIL_ENABLED=True,
            PODIUM_URL="http://testserver",
        ),
        time_machine.travel(START, tick=False) as clock,
        mock.patch("os.urandom", _chance.randbytes),
        mock.patch("random._urandom", _chance.randbytes),
        mock.patch.object(leaderboard, "rendered_pages", PageCache(1_000_000)),
        undone(),
    ):
        _restart_ids()
        reseed()
        mail.outbox = []
        try:
            yield clock
        finally:
            _forget_cached()


def _restart_ids():
    """PostgreSQL's sequences outlive a rollback."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)


def _forget_cached():
    """The next site has the same keys, and would be served this one's solution. Unbounded caches hold no data."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in PACKAGES:
            for value in vars(module).values():
                if hasattr(type(value), "cache_clear") and value.cache_info().maxsize:
                    value.cache_clear()
