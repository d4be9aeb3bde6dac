"""The sweep and the clean-up."""

import os
import time
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone
from kombu.transport import memory

from competitions.storage import keys_of, store
from notifications import dispatch
from podium.celery import app
from podium.operations import cleanup
from podium.operations.tasks import seconds_since_pulse
from submissions.models import Arrival
from submissions.queue import resend_lost
from submissions.tickets import WAITING_ROOM
from tests import builders

pytestmark = pytest.mark.django_db


def test_the_sweep_resends_what_is_lost_and_no_more(time_machine, django_capture_on_commit_callbacks, monkeypatch):
    def sweep():
        time_machine.move_to(timezone.now() + timedelta(seconds=6))
        with django_capture_on_commit_callbacks(execute=True):
            resend_lost()
        return dispatch.queue_length("scoring")

    monkeypatch.setattr(dispatch, "PATIENCE_SECONDS", 10)
    competitor = builders.join(builders.make_competition())
    for _ in range(3):
        builders.submit(competitor, grade=False)
    assert [sweep(), sweep(), sweep()] == [3, 3, 3]
    memory.Channel.queues["scoring"].get()
    assert [sweep(), sweep()] == [3, 3]


def test_every_scheduled_job_exists_and_runs(settings):
    app.loader.import_default_modules()
    for entry in settings.CELERY_BEAT_SCHEDULE.values():
        app.tasks[entry["task"]].run()
    assert seconds_since_pulse() < 60


def age(*paths):
    for path in paths:
        os.utime(path, (time.time() - cleanup.GRACE.total_seconds() - 60,) * 2)


def test_only_old_files_that_nothing_refers_to_are_removed():
    host = builders.make_competition()
    builders.submit(builders.join(host))
    needed = set(keys_of(host.competition))
    orphan, young = (store(host.competition, ContentFile(b"x")).key for _ in range(2))
    of_another_database = default_storage.save(f"{'0' * 36}/{'0' * 32}", ContentFile(b"x"))
    never_submitted = default_storage.save(f"{WAITING_ROOM}/1-1-1", ContentFile(b"x"))
    age(*map(default_storage.path, [*needed, orphan, never_submitted, of_another_database]))
    Arrival.objects.create(competition=host.competition, received_at=timezone.now() - 2 * cleanup.GRACE)
    storing = Arrival.objects.create(competition=host.competition)

    assert cleanup.clean_up() == 2
    assert set(keys_of(host.competition)) == needed | {young}
    assert default_storage.exists(of_another_database)
    assert list(Arrival.objects.all()) == [storing]


def test_old_temporary_files_are_removed(settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    for name in ("old", "new", "idle/old", "busy/new"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    age(*(tmp_path / name for name in ("old", "idle/old", "idle", "busy")))
    cleanup.clean_temporary_files()
    assert {path.name for path in tmp_path.iterdir()} == {"new", "busy"}
