"""One labelled table in, a draft competition out."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from datetime import timedelta
from pathlib import Path, PurePosixPath
from typing import Any

from django.core import signing
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.crypto import salted_hmac

import scoring
from accounts.models import User
from accounts.refusals import Refusal, invalid, not_found
from accounts.users import Person, require_organizer_rights
from competitions import data_files, editing
from competitions.audit import log
from competitions.metrics import metric_named
from competitions.models import Competition
from competitions.storage import keys_of, local_path, scratch_path, store_path
from competitions.viewer import Viewer
from scoring.preparation.plan import SPLITS, InvalidPlan, Plan, suggest
from scoring.preparation.preparing import Preparation, prepare
from scoring.preparation.source import Source
from scoring.preparation.writing import Written, write_files
from submissions.corrections import set_solution

CHOICES = tuple(choice.name for choice in fields(Plan))
KEPT_FOR = timedelta(days=1)
# Files are stored by competition, and this stands in for the ones that do not exist yet.
SHELF = Competition(uid=uuid.UUID(int=0))


@dataclass(frozen=True)
class Table:
    """An uploaded table between the steps. It holds every label, so its reference works for its uploader alone."""

    owner: User
    key: str
    file_name: str
    source: Source

    @property
    def reference(self) -> str:
        return signing.dumps([self.key, self.file_name], salt=_salt(self.owner))

    @property
    def seed(self) -> int:
        """Secret, and the same at each step, so that the split that was reviewed is the one that is made."""
        return int.from_bytes(salted_hmac("podium.table.seed", self.key, algorithm="sha256").digest())


def upload_table(person: Person, upload: File) -> Table:
    owner = require_organizer_rights(person)
    with _on_disk(upload) as path, scratch_path() as kept:
        try:
            source = Source.from_file(path)
        except scoring.InvalidFile as error:
            raise Refusal("invalid_table", str(error), 400, field="file") from error
        source.save(kept)
        drop_abandoned_tables()
        key = store_path(SHELF, kept).key
    return Table(owner, key, PurePosixPath(upload.name or "").name[:100], source)


def open_table(person: Person, reference: str) -> Table:
    owner = require_organizer_rights(person)
    gone = Refusal("table_gone", "This table was made into a competition or is over a day old. Upload it again.", 404)
    try:
        key, file_name = signing.loads(reference, salt=_salt(owner), max_age=KEPT_FOR)
    except signing.SignatureExpired:
        raise gone from None
    except signing.BadSignature:
        raise not_found() from None
    try:
        with local_path(key) as path:
            return Table(owner, key, file_name, Source.load(path))
    except FileNotFoundError:
        raise gone from None


def plan_for(table: Table, **choices: Any) -> Plan:
    """The `CHOICES` that are given, and a suggestion for the others."""
    with _refusing():
        return suggest(table.source, **choices)


def review(table: Table, plan: Plan) -> Preparation:
    """What would be made, and what speaks against it."""
    with _refusing():
        return prepare(table.source, plan, metric_named(plan.metric), table.seed)


def create_from_table(table: Table, plan: Plan, **settings: Any) -> Viewer:
    """A draft that is ready to launch. `settings` are those of `create_competition`, less the metric."""
    preparation = review(table, plan)
    plan = preparation.plan
    if leaks := preparation.unconfirmed:
        message = " ".join(leak.message for leak in leaks)
        raise Refusal("holds_targets", f"{message} If competitors are meant to have that, confirm it.")
    with scratch_path() as scratch:
        written = write_files(preparation, scratch.parent)
        settings["overview"] = settings.get("overview") or _overview(preparation, written)
        viewer = editing.create_competition(
            table.owner, metric=plan.metric, metric_params=plan.metric_params, **settings
        )
        # One transaction around this would keep everyone else from writing to SQLite for as long as it takes.
        try:
            _fill(viewer, preparation, written)
        except BaseException:
            editing.erase(viewer.competition)
            raise
    with suppress(OSError):
        default_storage.delete(table.key)
    return viewer


def drop_abandoned_tables() -> None:
    for key in keys_of(SHELF):
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(key) < timezone.now() - KEPT_FOR:
                default_storage.delete(key)


def _fill(viewer: Viewer, preparation: Preparation, written: Written) -> None:
    """The solution comes last, so that a draft which a crash cuts short cannot be launched."""
    for path in written.train, written.test:
        with path.open("rb") as file:
            data_files.add_file(viewer, File(file, path.name))
    with written.solution.open("rb") as file:
        set_solution(viewer, File(file, written.solution.name), **written.options)
    confirmed = [finding.column for finding in preparation.findings if finding.level == "leak"]
    for withheld in viewer.competition.files.filter(data_files.WITHHELD):
        if not confirmed:
            raise Refusal(
                "holds_targets", f"{withheld.name} would give the answers away. {withheld.leak} Leave it out."
            )
        data_files.confirm_file(viewer, withheld.name)
    sizes, splits = preparation.division.sizes(), [SPLITS[split].lower() for split in preparation.plan.splits]
    text = f"Split a table into {sizes['train']:,} training rows and {sizes['public'] + sizes['private']:,} test rows"
    kept = f" Confirmed what gives the target away: {', '.join(confirmed)}." if confirmed else ""
    log(viewer, "data", f"{text} {splits[0]}, and those into public and private {splits[1]}.{kept}")


def _overview(preparation: Preparation, written: Written) -> str:
    sizes, plan = preparation.division.sizes(), preparation.plan
    task = f"Predict {_code(written.target)} for the {sizes['public'] + sizes['private']:,} rows of `test.csv`."
    sentences = [task, f"The {sizes['train']:,} rows of `train.csv` have the answer, to learn from."]
    if positive := plan.metric_params.get("positive"):
        sentences.append(f"The positive class is {_code(str(positive))}.")
    if plan.split == "time":
        sentences.append("The test rows come later in time than the training rows.")
    if plan.split == "group":
        sentences.append(f"No {_code(plan.group_column)} of the test rows occurs in the training rows.")
    return " ".join([*sentences, f"`{data_files.GENERATED_SAMPLE}` shows the form of a submission."])


def _code(name: str) -> str:
    """Markdown that shows a name as it is."""
    fence = "`" * (name.count("`") + 1)
    padding = " " * ("`" in name)
    return f"{fence}{padding}{' '.join(name.split())}{padding}{fence}"


def _salt(owner: User) -> str:
    return f"podium.table.{owner.pk}"


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except InvalidPlan as error:
        raise invalid(error.choice, str(error)) from error


@contextmanager
def _on_disk(upload: File) -> Iterator[Path]:
    if hasattr(upload, "temporary_file_path"):
        yield Path(upload.temporary_file_path())
        return
    with scratch_path() as path:
        with path.open("wb") as copy:
            copy.writelines(upload.chunks())
        yield path
