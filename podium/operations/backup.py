"""A whole site as one zip: `site.json`, `tables/` and `files/`."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from accounts.models import User
from competitions.storage import KEY, flush_to_disk
from podium import data_folder
from podium.operations import tables
from podium.operations.references import referenced_keys

FORMAT = 1
MANIFEST = "site.json"


def back_up(target: Path) -> set[str]:
    """Write the archive, whole or not at all. Return the keys of files that the site has lost."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".podium-backup-") as folder:
        draft, dumps = Path(folder, "draft"), Path(folder, "tables")
        draft.touch(0o600)
        with ZipFile(draft, "w") as archive:
            lost: set[str] = set()
            # Files never change, but one may be deleted between the snapshot and its turn. Then a newer snapshot
            # no longer names it; if one still does, the file was lost before this backup began.
            while True:
                manifest, keys = _dump_tables(dumps)
                copied = {name.removeprefix("files/") for name in archive.namelist()}
                absent = {key for key in sorted(keys - copied) if not _copy_file(archive, key)}
                if absent <= lost:
                    break
                lost |= absent
            for dump in dumps.iterdir():
                archive.write(dump, f"tables/{dump.name}", ZIP_DEFLATED, compresslevel=1)
            archive.writestr(MANIFEST, json.dumps(manifest | {"files": sorted(keys - absent)}, indent=1))
        flush_to_disk(draft)
        draft.replace(target)
    flush_to_disk(target.parent)
    return absent


def restore(source: Path) -> None:
    """Fill an empty site. The rows go in last and all at once, so a restore that fails can simply be run again."""
    with ZipFile(source) as archive:
        manifest = json.loads(archive.read(MANIFEST))
        migrations = [(app, name) for app, name in manifest["migrations"]]
        executor = MigrationExecutor(connection)
        if manifest["format"] != FORMAT or not set(migrations) <= executor.loader.graph.nodes.keys():
            raise CommandError("This backup is from a newer release, or from a site with PODIUM_OIDC_URL. Match it.")
        if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
            raise CommandError("This site is in use. Restore into a new PODIUM_DATA_DIR or an empty database.")
        for key in manifest["files"]:
            _restore_file(archive, key)
        later_apps = sorted(executor.loader.migrated_apps - {app for app, _ in migrations})
        executor.migrate([*migrations, *((app, None) for app in later_apps)])
        with transaction.atomic():
            tables.empty(its_tables := tables.tables_at(migrations))
            for table in its_tables:
                with archive.open(f"tables/{table._meta.db_table}.jsonl") as lines:
                    tables.load(table, lines)
    if not os.environ.get("PODIUM_SECRET_KEY"):
        data_folder.replace_secret_key(settings.DATA_DIR, manifest["secret_key"])
    call_command("migrate", verbosity=0)


def _dump_tables(folder: Path) -> tuple[dict[str, Any], set[str]]:
    folder.mkdir(exist_ok=True)
    with tables.snapshot():
        loader = MigrationLoader(connection)
        if not loader.applied_migrations:
            raise CommandError(f"There is no site in {settings.DATA_DIR}. Set PODIUM_DATA_DIR or DATABASE_URL.")
        migrations = _latest_applied(loader)
        for table in (its_tables := tables.tables_at(migrations)):
            with (folder / f"{table._meta.db_table}.jsonl").open("wb") as dump:
                dump.writelines(tables.dump(table))
        keys = referenced_keys(its_tables)
    made = timezone.now().isoformat(timespec="seconds")
    return {"format": FORMAT, "made": made, "migrations": migrations, "secret_key": settings.SECRET_KEY}, keys


def _latest_applied(loader: MigrationLoader) -> list[tables.Migration]:
    applied = loader.applied_migrations.keys() & loader.graph.nodes.keys()
    followed = {
        parent.key for node in applied for parent in loader.graph.node_map[node].parents if parent[0] == node[0]
    }
    return sorted(applied - followed)


def _copy_file(archive: ZipFile, key: str) -> bool:
    try:
        source = default_storage.open(key)
    except FileNotFoundError:
        return False
    with source, archive.open(f"files/{key}", "w", force_zip64=True) as member:
        shutil.copyfileobj(source, member, 1 << 20)
    return True


def _restore_file(archive: ZipFile, key: str) -> None:
    if not KEY.fullmatch(key):
        raise CommandError(f"The backup names a file that Podium cannot have stored: {key!r}.")
    member = archive.getinfo(f"files/{key}")
    if default_storage.exists(key) and default_storage.size(key) == member.file_size:
        return  # A site that moves to another database keeps its folder or bucket.
    # By way of a local copy, so that a damaged member fails its checksum before anything is stored.
    with archive.open(member) as source, tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as copy:
        shutil.copyfileobj(source, copy, 1 << 20)
        default_storage.delete(key)
        default_storage.save(key, File(copy))
