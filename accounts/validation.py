import re
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import IntegrityError, models, transaction

from accounts.refusals import Refusal, invalid

# PostgreSQL stores no NUL, and no database stores half of a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Text that is safe in a query or a message, for what is looked up or quoted rather than kept as typed."""
    return UNSTORABLE.sub("\ufffd", text)


def storable_within(value: Any) -> Any:
    """The same for all text within lists and dictionaries."""
    if isinstance(value, dict):
        return {storable_within(name): storable_within(item) for name, item in value.items()}
    if isinstance(value, list):
        return [storable_within(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def check_text(field: str, value: object) -> None:
    if storable_within(value) != value:
        raise invalid(field, "This holds a character that is not text, such as a NUL.")


def check(record: models.Model, exclude: list[str] | None = None) -> None:
    """Refuse a record that breaks its fields' own limits, whichever door it came through."""
    for column in record._meta.concrete_fields:
        value = getattr(record, column.attname)
        if isinstance(value, str):
            check_text(column.name, value)
        # Django skips every check of an empty value where a field may be blank.
        elif value is None and column.blank and not (column.null or column.primary_key):
            raise invalid(column.name, "This may be empty, but not null.")
    try:
        record.full_clean(exclude=exclude, validate_unique=False, validate_constraints=False)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise invalid(None if field == NON_FIELD_ERRORS else field, " ".join(messages)) from error


def save_unique(record: models.Model, field: str, taken: str) -> None:
    """Save a record and let the database decide whether its name is free."""
    check(record)
    try:
        with transaction.atomic():
            record.save()
    except IntegrityError as error:
        raise Refusal("name_taken", taken, field=field) from error
