"""Removing what crashes and abandoned uploads leave behind."""

import shutil
import threading
import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.utils import timezone

from competitions.models import Competition
from competitions.storage import keys_of
from podium.operations.references import referenced_keys
from submissions.from_table import drop_abandoned_tables
from submissions.models import Arrival
from submissions.tickets import WAITING_ROOM

# A file is stored before the row that names it is written, so a young one may be about to be used.
GRACE = timedelta(hours=24)


def clean_up() -> int:
    """Return the number of stored files that were removed."""
    cutoff = timezone.now() - GRACE
    Arrival.objects.filter(received_at__lt=cutoff).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    drop_abandoned_tables()
    # Only the folders of this database's competitions: started on the wrong database, a site must delete nothing.
    stored = {key for competition in Competition.objects.only("uid") for key in keys_of(competition)}
    with suppress(FileNotFoundError):
        stored |= {f"{WAITING_ROOM}/{name}" for name in default_storage.listdir(WAITING_ROOM)[1]}
    removed = 0
    for key in stored - referenced_keys(apps.get_models()):
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(key) < cutoff:
                default_storage.delete(key)
                removed += 1
    return removed


def keep_temporary_files_clean() -> None:
    """Hosts may share no disk, so each long-running process looks after its own."""

    def hourly() -> None:
        while True:
            clean_temporary_files()
            time.sleep(3600)

    threading.Thread(target=hourly, daemon=True).start()


def clean_temporary_files() -> None:
    cutoff = timezone.now() - GRACE
    for path in [*Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir(), *settings.DATA_DIR.glob("queue/*/*.draft")]:
        with suppress(OSError):
            if _untouched_since(path, cutoff):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _untouched_since(path: Path, cutoff: datetime) -> bool:
    return all(part.lstat().st_mtime < cutoff.timestamp() for part in [path, *path.rglob("*")])
