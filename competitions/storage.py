"""Stored files. Each has a random key, never changes, and has no address of its own."""

import hashlib
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from accounts.refusals import Refusal
from competitions.models import Competition


class DurableFolder(FileSystemStorage):
    """A folder whose files have reached the disk by the time that `save` returns."""

    def _save(self, name: str, content: File) -> str:
        name = super()._save(name, content)  # type: ignore[misc]
        path = Path(self.path(name))
        for written in (path, path.parent):
            descriptor = os.open(written, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return name


@dataclass(frozen=True)
class Stored:
    key: str
    size: int
    sha256: str


def store(competition: Competition, file: File) -> Stored:
    checksum, size = hashlib.sha256(), 0
    for chunk in file.chunks():
        checksum.update(chunk)
        size += len(chunk)
    try:
        key = default_storage.save(f"{competition.uid}/{uuid.uuid4().hex}", file)
    except OSError as error:
        raise Refusal("storage_failed", "The server could not store the file. Tell the site's admin.", 507) from error
    return Stored(key, size, checksum.hexdigest())


@contextmanager
def storing(competition: Competition, file: File) -> Iterator[Stored]:
    """Store a file, and take it back if the rules then refuse it."""
    stored = store(competition, file)
    try:
        yield stored
    except Refusal:
        default_storage.delete(stored.key)
        raise


def store_path(competition: Competition, path: Path) -> Stored:
    with path.open("rb") as file:
        return store(competition, File(file))


def copy_to(competition: Competition, key: str) -> Stored:
    with default_storage.open(key) as file:
        return store(competition, file)


def discard_files(competition: Competition) -> None:
    folder = str(competition.uid)
    if default_storage.exists(folder):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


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
            shutil.copyfileobj(source, copy)
        yield path
