"""What requests may carry. These check types alone; the rules check the values."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.http import QueryDict
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.refusals import Refusal, invalid
from scoring import MAX_UPLOAD_BYTES

# Room for the other fields and the framing around an uploaded file.
FORM_BYTES = 100_000


class Moment(serializers.DateTimeField):
    """Written in UTC. One that is read without an offset stays so until `Input` knows the time zone."""

    def to_internal_value(self, value: Any) -> datetime:
        if ":" not in str(value):
            raise serializers.ValidationError("Give a date and a time, such as 2027-03-01T18:00:00+01:00.")
        return super().to_internal_value(value)

    def enforce_timezone(self, value: datetime) -> datetime:
        if not 1 < value.year < 9999:
            self.fail("overflow")
        return value.astimezone(UTC) if value.tzinfo else value


class Identifier(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**63 - 1, **options)


@extend_schema_field(OpenApiTypes.OBJECT)
class JsonObject(serializers.JSONField):
    """In a form, it comes as JSON text."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        value = super().to_internal_value(data)
        if not isinstance(value, dict):
            raise serializers.ValidationError('Give an object such as {"k": 3}.')
        return value


class Input(serializers.Serializer):
    """A request's body. A misspelt field is refused, since ignoring it would leave a default in force unnoticed."""

    @staticmethod
    def check_length(length: int) -> None:
        _at_most(length, settings.DATA_UPLOAD_MAX_MEMORY_SIZE, "This request")

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        for name in data if isinstance(data, Mapping) else ():
            self._check_name(name, len(data.getlist(name)) if isinstance(data, QueryDict) else 1)
        values = super().to_internal_value(data)
        for name, value in values.items():
            if isinstance(value, datetime) and value.tzinfo is None:
                values[name] = _in_zone(name, value, values.get("time_zone") or self.context["zone"]())
        return values

    def _check_name(self, name: str, times: int) -> None:
        if name.lstrip().startswith("{"):
            raise invalid(None, "To send JSON, add the header “Content-Type: application/json”.")
        if name not in self.fields:
            raise invalid(name[:60], f"There is no such field. The fields are: {', '.join(self.fields) or 'none'}.")
        field = self.fields[name]
        if times > 1 and not isinstance(field, serializers.ListField | serializers.MultipleChoiceField):
            raise invalid(name, f"This was given {times} times. Send one in each request.")


class Upload(Input):
    """A multipart body with an organizer's file."""

    file = serializers.FileField()

    @staticmethod
    def check_length(length: int) -> None:
        _at_most(length - FORM_BYTES, settings.MAX_DATA_FILE_BYTES, "A file")


class TableUpload(Upload):
    """A multipart body with a table that Podium reads."""

    @staticmethod
    def check_length(length: int) -> None:
        _at_most(length - FORM_BYTES, largest_table(), "A table", " Compress it.")


def largest_table() -> int:
    return min(settings.MAX_DATA_FILE_BYTES, MAX_UPLOAD_BYTES)


class Reason(Input):
    reason = serializers.CharField(max_length=500)


class Search(serializers.Serializer):
    search = serializers.CharField(default="", allow_blank=True, max_length=200)


def _at_most(length: int, limit: int, what: str, advice: str = "") -> None:
    if length > limit:
        raise Refusal("too_large", f"{what} may hold up to {limit / 1e6:,.1f} MB.{advice}", 413)


def _in_zone(name: str, wall_time: datetime, zone: str | None) -> datetime:
    if zone is None:
        raise invalid(name, "End the time with Z or an offset such as +01:00.")
    moment = wall_time.replace(tzinfo=ZoneInfo(zone))
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise invalid(name, f"The clocks change in {zone} at that time. End it with an offset such as +01:00.")
    return moment.astimezone(UTC)
