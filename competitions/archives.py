"""All of a competition's data as one zip."""

import hashlib
import shutil
import zipfile

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from accounts.refusals import Refusal
from accounts.throttle import Throttle
from competitions.data_files import files_for, prepare_archive, published
from competitions.locking import locked
from competitions.models import Archive, Competition, DataFile
from competitions.storage import scratch_path, store_path
from competitions.viewer import Viewer

# Up to this size the zip takes well under a second, so the request makes it itself.
BUILD_AT_ONCE_BYTES = 30_000_000
ALREADY_PACKED = (".zip", ".gz", ".bz2", ".xz", ".7z", ".zst", ".parquet", ".xlsx", ".png", ".jpg", ".jpeg")
REQUESTS_TO_BUILD = Throttle("archive", 1, 15, "The zip is being prepared; the single files are ready now.")


def archive_for(viewer: Viewer) -> Archive:
    files_for(viewer)
    competition = viewer.competition
    files = list(published(competition).defer("preview"))
    if archive := _current(competition, files):
        return archive
    if sum(file.size for file in files) <= BUILD_AT_ONCE_BYTES:
        return build_archive(competition)
    REQUESTS_TO_BUILD.check(competition.pk)
    REQUESTS_TO_BUILD.record(competition.pk)
    prepare_archive(competition)
    raise Refusal("throttled", REQUESTS_TO_BUILD.message, 429, retry_after=REQUESTS_TO_BUILD.seconds)


def build_archive(competition: Competition) -> Archive:
    files = list(published(competition).defer("preview"))
    if archive := _current(competition, files):
        return archive
    with scratch_path() as path:
        with zipfile.ZipFile(path, "w", compresslevel=1) as zipped:
            for file in files:
                packed = file.name.lower().endswith(ALREADY_PACKED)
                zipped.compression = zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED
                with default_storage.open(file.key) as source, zipped.open(file.name, "w", force_zip64=True) as member:
                    shutil.copyfileobj(source, member, 1 << 20)
        stored = store_path(competition, path)
    with locked(competition):
        # Someone may be downloading a twin that was finished first.
        if twin := _current(competition, files):
            default_storage.delete(stored.key)
            return twin
        if old := Archive.objects.filter(competition=competition).first():
            old.delete()
            transaction.on_commit(lambda: default_storage.delete(old.key))
        return Archive.objects.create(
            competition=competition, contents=_contents(files), created_at=timezone.now(), **vars(stored)
        )


def _current(competition: Competition, files: list[DataFile]) -> Archive | None:
    return Archive.objects.filter(competition=competition, contents=_contents(files)).first()


def _contents(files: list[DataFile]) -> str:
    return hashlib.sha256(repr([(file.name, file.sha256) for file in files]).encode()).hexdigest()
