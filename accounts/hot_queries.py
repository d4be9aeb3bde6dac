"""For the few queries that every request makes. The ORM takes longer to write one than the database to answer it."""

from typing import Any, TypeVar

from django.db import connection, models

M = TypeVar("M", bound=models.Model)


def first_record(model: type[M], sql: str, *values: Any) -> M | None:
    return next(iter(model._default_manager.raw(sql, values)), None)


def first_value(sql: str, *values: Any) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        row = cursor.fetchone()
    return row and row[0]
