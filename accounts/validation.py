from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import IntegrityError, models, transaction

from accounts.refusals import Refusal, invalid


def check(record: models.Model, exclude: list[str] | None = None) -> None:
    """Refuse a record that breaks its fields' own limits, whichever door it came through."""
    try:
        record.full_clean(exclude=exclude, validate_constraints=False)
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
