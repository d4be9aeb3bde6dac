"""Describing what an operation answers. Models are never written whole: each reply lists its fields."""

from collections.abc import Collection, Hashable
from copy import deepcopy
from dataclasses import is_dataclass
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

from podium.api.inputs import Moment

FILE = OpenApiResponse(OpenApiTypes.BINARY, "The file, as an attachment.")
FIELDS: dict[type, type[serializers.Field]] = {
    bool: serializers.BooleanField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    str: serializers.CharField,
    datetime: Moment,
}


def reply_from(
    record: type, name: str, *, optional: Collection[str] = (), **overrides: serializers.Field
) -> type[serializers.Serializer]:
    """The reply for one of the dataclasses in which the rules hand out what a viewer may see."""
    fields = {key: _field(hint, required=key not in optional) for key, hint in get_type_hints(record).items()}
    # DRF lists fields in the order of their making, which copying renews.
    return type(name, (serializers.Serializer,), deepcopy(fields | overrides))


def _field(hint: Any, **options: bool) -> serializers.Field:
    arguments = set(get_args(hint))
    if isinstance(hint, UnionType) and len(arguments - {NoneType}) == 1:
        return _field((arguments - {NoneType}).pop(), allow_null=True, **options)
    if get_origin(hint) is list:
        return serializers.ListField(child=_field(arguments.pop()), **options)  # type: ignore[arg-type]
    if isinstance(hint, type) and is_dataclass(hint):
        return _nested(cast(Hashable, hint))(**options)
    return FIELDS.get(hint, serializers.JSONField)(**options)  # type: ignore[arg-type]


@cache
def _nested(record: Any) -> Any:
    return reply_from(record, record.__name__)
