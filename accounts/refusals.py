class Refusal(Exception):
    """A request that the rules turn down: a stable code, and a sentence for the person who asked."""

    def __init__(
        self, code: str, message: str, status: int = 409, *, field: str | None = None, retry_after: int | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
        self.field = field
        self.retry_after = retry_after


def not_found() -> Refusal:
    """The same answer for what does not exist and for what the asker may not know of."""
    return Refusal("not_found", "There is nothing here, or it is not open to you.", 404)


def forbidden(message: str) -> Refusal:
    return Refusal("forbidden", message, 403)


def invalid(field: str | None, message: str) -> Refusal:
    return Refusal("invalid", message, 400, field=field)
