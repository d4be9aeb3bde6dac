"""Stored files. Each has a random key, never changes, and has no address of its own."""

import hashlib
import logging
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile

from accounts.refusals import Refusal
from competitions.models import Competition

logger = logging.getLogger(__name__)

KEY = re.compile(r"[0-9a-f-]{36}/[0-9a-f]{32}")
# Uploads leave this much of the disk free, so that the database can still record scores and a reveal.
RESERVED_BYTES = 50_000_000


def room_left() -> int:
    return shutil.disk_usage(settings.FILE_UPLOAD_TEMP_DIR).free - RESERVED_BYTES


def no_room() -> Refusal:
    return Refusal("storage_failed", "The server could not store the file. Tell the site's admin.", 507)


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class DurableFolder(FileSystemStorage):
    """A folder whose files have reached the disk by the time that `save` returns."""

    def _save(self, name: str, content: File) -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            path = Path(self.path(name))
            for written in (path, path.parent, path.parent.parent):
                flush_to_disk(written)
        except OSError:
            self.delete(name)
            raise
        return name


@dataclass(frozen=True)
class Stored:
    key: str
    size: int
    sha256: str


def store(competition: Competition, file: File) -> Stored:
    if not isinstance(file, TemporaryUploadedFile):
        size_and_checksum = _measure(file)
        return Stored(_save(competition, file), *size_and_checksum)
    # Saving is mostly a wait for the disk or the bucket, so an upload is hashed meanwhile, through a second handle.
    file.flush()
    with Path(file.temporary_file_path()).open("rb") as spooled, ThreadPoolExecutor(1) as helper:
        measuring = helper.submit(_measure, File(spooled))
        return Stored(_save(competition, file), *measuring.result())


def _measure(file: File) -> tuple[int, str]:
    checksum, size = hashlib.sha256(), 0
    for chunk in file.chunks(1 << 20):
        checksum.update(chunk)
        size += len(chunk)
    return size, checksum.hexdigest()


def _save(competition: Competition, file: File) -> str:
    try:
        return default_storage.save(f"{competition.uid}/{uuid.uuid4().hex}", file)
    except OSError as error:
        logger.error("Could not store a file: %s", error)
        raise no_room() from error


@contextmanager
def storing(competition: Competition, file: File) -> Iterator[Stored]:
    """Store a file, and take it back if the rules then refuse it."""
    stored = store(competition, file)
    try:
        yield stored
    except Refusal:
        with suppress(OSError):  # The clean-up gets what is left.
            default_storage.delete(stored.key)
        raise


def store_path(competition: Competition, path: Path) -> Stored:
    with path.open("rb") as file:
        return store(competition, File(file))


def copy_to(competition: Competition, key: str) -> Stored:
    with default_storage.open(key) as file:
        return store(competition, file)


def keys_of(competition: Competition) -> list[str]:
    """All that is stored for it, whether or not a row refers to it."""
    try:
        return [f"{competition.uid}/{name}" for name in default_storage.listdir(str(competition.uid))[1]]
    except FileNotFoundError:
        return []


def discard_files(competition: Competition) -> None:
    for key in [*keys_of(competition), str(competition.uid)]:
        default_storage.delete(key)


@contextmanager
def scratch_path() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        yield Path(folder, "file")


@contextmanager
def local_path(key: str) -> Iterator[Path]:
    """The stored file on this machine's disk."""
    if isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(key))
        return
    with scratch_path() as path:
        with default_storage.open(key) as source, path.open("wb") as copy:
            shutil.copyfileobj(source, copy, 1 << 20)
        yield path
