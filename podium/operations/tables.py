"""Every table as lines of JSON, the same from SQLite and PostgreSQL.

The models come from the migrations that were applied, not from today's code, so old copies stay readable.
"""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import Any

from django.core.management.color import no_style
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_string

Table = type[models.Model]
Migration = tuple[str, str]
BATCH = 1000


def tables_at(migrations: list[Migration]) -> list[Table]:
    apps = MigrationLoader(None).project_state(migrations).apps
    found = apps.get_models(include_auto_created=True)
    return [model for model in found if model._meta.managed and not model._meta.proxy]


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one instant, and hold up no writer. On SQLite, `atomic` would."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else "BEGIN")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(table: Table) -> Iterator[bytes]:
    columns = [field.attname for field in table._meta.concrete_fields if not field.generated]
    for row in table._base_manager.order_by("pk").values(*columns).iterator():
        yield json.dumps(row, default=_as_text).encode() + b"\n"


def empty(tables: list[Table]) -> None:
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), [it._meta.db_table for it in tables]))


def load(table: Table, lines: Iterable[bytes]) -> None:
    """Call it for every table within one transaction: references are checked at its end."""
    fields: dict[str, Any] = {field.attname: field for field in table._meta.concrete_fields}
    for field in fields.values():
        field.auto_now = field.auto_now_add = False  # The copy's times are the true ones.
    rows = (json.loads(line) for line in lines)
    records = (table(**{name: fields[name].to_python(value) for name, value in row.items()}) for row in rows)
    while batch := list(islice(records, BATCH)):
        table._base_manager.bulk_create(batch)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(statement)


def _as_text(value: object) -> str:
    """Django's own encoder drops the microseconds that break ties."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return duration_string(value) if isinstance(value, timedelta) else str(value)
