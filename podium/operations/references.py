"""Which stored files the database refers to. A text column named `key` or `..._key` may hold a file's key."""

from collections.abc import Iterable

from django.db import models

from competitions.storage import KEY


def key_columns(model: type[models.Model]) -> list[str]:
    texts = [field.name for field in model._meta.concrete_fields if isinstance(field, models.CharField)]
    return [name for name in texts if name.rpartition("_")[2] == "key" and name not in ("name_key", "idempotency_key")]


def referenced_keys(tables: Iterable[type[models.Model]]) -> set[str]:
    return {
        key
        for model in tables
        for column in key_columns(model)
        for key in model._base_manager.order_by().values_list(column, flat=True).iterator()
        if key and KEY.fullmatch(key)
    }
