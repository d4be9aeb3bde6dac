"""The files that competitors download, the sample submission among them."""

import re
from collections.abc import Collection
from copy import copy
from pathlib import PurePosixPath
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet

import scoring
from accounts.refusals import Refusal, invalid, not_found
from accounts.validation import storable
from competitions import solutions
from competitions.audit import log
from competitions.locking import locked
from competitions.models import Competition, DataFile, SolutionVersion
from competitions.storage import Stored, local_path, scratch_path, store_path, storing
from competitions.timeline import spell
from competitions.viewer import Viewer
from notifications.dispatch import dispatch
from scoring.leaks import find_targets

WITHHELD = ~Q(leak="") & Q(leak_confirmed=False)
GENERATED_SAMPLE = "sample_submission.csv"
SAMPLE_NAME = re.compile(r"sample.?submission|submission.?(sample|format|example)|example.?submission", re.IGNORECASE)
TABLE_ENDINGS = (".csv", ".tsv", ".gz", ".parquet", ".xlsx")
MAX_FILES = 500
PREVIEW_COLUMNS = 100
PREVIEW_CELL = 80


def published(competition: Competition) -> QuerySet[DataFile]:
    return competition.files.exclude(WITHHELD)


def files_for(viewer: Viewer) -> QuerySet[DataFile]:
    competition = viewer.competition
    if viewer.is_organizer:
        return competition.files.all()
    if not viewer.is_staff:
        viewer.team()
        if not competition.has_started:
            raise Refusal("not_open", f"The data is released on {spell(competition, competition.starts_at)}.", 403)
    return published(competition)


def file_for(viewer: Viewer, name: str) -> DataFile:
    file = files_for(viewer).filter(name=storable(name)).first()
    if file is None:
        raise not_found()
    return file


def add_file(viewer: Viewer, upload: File, *, sample: bool = False, confirm: bool = False) -> DataFile:
    """Publish a file, in place of any of the same name. `confirm` says that test targets in it are meant."""
    viewer.require_organizer()
    competition = viewer.competition
    name = _safe_name(upload.name or "")
    with storing(competition, upload) as stored:
        file = _describe(competition, name, stored, is_sample=sample or bool(SAMPLE_NAME.search(name)))
        while True:
            checked_against = solutions.newest(competition)
            if checked_against:
                _inspect(file, checked_against)
            with locked(competition):
                if solutions.newest(competition) != checked_against:
                    continue
                if file.leak and not confirm:
                    message = f"{name} was not published: {file.leak} If that is meant, confirm it and upload again."
                    raise Refusal("holds_targets", message)
                if competition.files.exclude(name=name).count() >= MAX_FILES:
                    raise Refusal("too_many_files", f"A competition holds up to {MAX_FILES} files. Zip them.")
                file.leak_confirmed = bool(file.leak)
                _replace(file)
                log(viewer, "data", f"Published {name}{', with its test targets' if file.leak else ''}.")
                return file


def confirm_file(viewer: Viewer, name: str) -> None:
    viewer.require_organizer()
    with locked(viewer.competition):
        if not viewer.competition.files.filter(WITHHELD, pk=file_for(viewer, name).pk).update(leak_confirmed=True):
            raise Refusal("not_withheld", f"{name} is not withheld, so there is nothing to confirm.")
        log(viewer, "data", f"Confirmed that {name} is meant to hold the test targets.")
        prepare_archive(viewer.competition)


def remove_file(viewer: Viewer, name: str) -> None:
    viewer.require_organizer()
    with locked(viewer.competition):
        _delete(file_for(viewer, name))
        log(viewer, "data", f"Removed {name}.")
        prepare_archive(viewer.competition)
    refresh_sample(viewer.competition)


def prepare_archive(competition: Competition) -> None:
    """Have the zip of all files made before anyone asks for it."""
    if competition.launched_at:
        dispatch("competitions.tasks.pack_data", competition.pk)


def inspected_files(competition: Competition, version: SolutionVersion) -> list[DataFile]:
    """The organizer's files as they would stand under a new solution. This is the slow part, and it writes nothing."""
    return [_inspect(file, version) for file in competition.files.filter(generated=False).defer("preview")]


def inspect_files(competition: Competition, version: SolutionVersion, inspected: Collection[DataFile] = ()) -> None:
    """Hold the organizer's files against a new solution. The caller holds the competition's lock."""
    known = {(file.key, file.is_sample): file for file in inspected}
    for file in competition.files.filter(generated=False).defer("preview"):
        found = known.get((file.key, file.is_sample)) or _inspect(copy(file), version)
        withheld = bool(file.leak) and not file.leak_confirmed
        if found.leak and not file.leak:
            text = f"Withheld {file.name} from competitors: {found.leak}"
            competition.audit_entries.create(action="data", text=text)
        # A correction neither releases a file with the old labels nor withdraws a confirmed one from a running contest.
        file.leak_confirmed &= found.leak == file.leak or bool(found.leak and competition.launched_at)
        file.leak = found.leak or (file.leak if withheld else "")
        file.sample_error = found.sample_error
        file.save(update_fields=["leak", "leak_confirmed", "sample_error"])


def refresh_sample(competition: Competition) -> None:
    """Write a sample submission for the solution in force, unless the organizer gave one."""
    version = competition.solution
    own_sample = competition.files.filter(is_sample=True, generated=False)
    if version is None or own_sample.exists():
        return
    # An earlier sample of the organizer's has the name, and must not be overwritten.
    if earlier := competition.files.filter(name=GENERATED_SAMPLE, generated=False).first():
        earlier.is_sample = True
        error = _inspect(earlier, version).sample_error
        with locked(competition):
            if not own_sample.exists():
                competition.files.filter(pk=earlier.pk).update(is_sample=True, sample_error=error)
        return
    with scratch_path() as path:
        solutions.load(version).write_sample(path)
        file = _describe(competition, GENERATED_SAMPLE, store_path(competition, path), is_sample=True, generated=True)
    _inspect(file, version)
    with locked(competition):
        if competition.solution == version and not own_sample.exists():
            _replace(file)
        else:
            default_storage.delete(file.key)


def _safe_name(name: str) -> str:
    """A name that is harmless in an address, a zip and a shell."""
    safe = re.sub(r"[^\w.-]+", "_", PurePosixPath(name.replace("\\", "/")).name).lstrip(".-")
    if not safe or len(safe.encode()) > 200:
        raise invalid("file", "A file needs a name of 1 to 200 characters.")
    return safe


def _describe(competition: Competition, name: str, stored: Stored, **flags: bool) -> DataFile:
    preview = _preview(stored.key) if name.lower().endswith(TABLE_ENDINGS) else None
    return DataFile(competition=competition, name=name, preview=preview, **vars(stored), **flags)


def _preview(key: str) -> dict[str, Any] | None:
    try:
        with local_path(key) as path:
            header, rows = scoring.preview_table(path)
    except scoring.InvalidFile:
        return None
    header_row, *cells = (
        [storable(str(cell))[:PREVIEW_CELL] for cell in row[:PREVIEW_COLUMNS]] for row in [header, *rows]
    )
    return {"header": header_row, "rows": cells, "columns": len(header)}


def _inspect(file: DataFile, version: SolutionVersion) -> DataFile:
    solution = solutions.load(version)
    with local_path(file.key) as path:
        file.leak = "" if file.generated else storable(find_targets(solution, path))
        file.sample_error = ""
        if file.is_sample:
            try:
                solution.score(path)
            except (scoring.InvalidSubmission, scoring.MetricFailure) as error:
                file.sample_error = storable(str(error))
    return file


def _replace(file: DataFile) -> None:
    displaced = Q(name=file.name) | Q(generated=True) if file.is_sample else Q(name=file.name)
    for old in file.competition.files.filter(displaced):
        _delete(old)
    if file.is_sample:
        file.competition.files.update(is_sample=False, sample_error="")
    file.save()
    prepare_archive(file.competition)


def _delete(file: DataFile) -> None:
    file.delete()
    transaction.on_commit(lambda: default_storage.delete(file.key))
