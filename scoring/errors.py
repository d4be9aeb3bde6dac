"""Everything that scoring raises on purpose."""


class InvalidFile(ValueError):
    """A refused file. The text is the whole message for its sender, and `code` the kind of its first problem."""

    def __init__(self, message: str, code: str = "invalid") -> None:
        super().__init__(message)
        self.code = code


class InvalidSubmission(InvalidFile):
    """A submission that cannot be scored."""


class InvalidSolution(InvalidFile):
    """A solution that cannot be scored against."""


class InvalidMetric(ValueError):
    """An unknown metric, a bad parameter, or custom source that cannot be used."""


class MetricFailure(Exception):
    """A custom metric crashed or met a limit. The text may quote labels, so it is for the organizer only."""


class ParticipantVisibleError(Exception):
    """Raised by a custom metric to refuse a submission, with a message for the competitor."""


def not_text() -> InvalidFile:
    cause = "The file is not text in UTF-8 or UTF-16, so its accented letters or symbols cannot be read for certain."
    return InvalidFile(f'{cause} Save it as CSV in UTF-8 (in Excel, "CSV UTF-8"), as .xlsx or as Parquet.', "not_text")
