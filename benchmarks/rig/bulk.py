from collections.abc import Sequence
from typing import Any

from django.core.management.color import no_style
from django.db import connection
from django.db.models import Max, Model

ROWS_AT_ONCE = 1000


def next_ids(model: type[Model], count: int) -> range:
    first = (model._default_manager.aggregate(last=Max("pk"))["last"] or 0) + 1
    return range(first, first + count)


def insert(example: Model, **columns: Sequence[Any]) -> None:
    """Store copies of `example` that differ in these columns, ten times as fast as `bulk_create`."""
    meta = example._meta
    same = [field for field in meta.concrete_fields if field.attname not in columns]
    constants = [field.get_db_prep_save(getattr(example, field.attname), connection) for field in same]
    names = ", ".join(map(connection.ops.quote_name, [*columns, *(field.column for field in same)]))
    slots = f"({', '.join(['%s'] * len(meta.concrete_fields))})"
    rows = list(zip(*columns.values(), strict=True))
    with connection.cursor() as cursor:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            batch = rows[start : start + ROWS_AT_ONCE]
            values = [value for row in batch for value in (*row, *constants)]
            cursor.execute(f"INSERT INTO {meta.db_table} ({names}) VALUES {', '.join([slots] * len(batch))}", values)
        for statement in connection.ops.sequence_reset_sql(no_style(), [type(example)]):
            cursor.execute(statement)
