"""Log lines that are safe to pass on: a request is named by its route, as its address can be a one-time link."""

import json
import logging
import re
from datetime import UTC, datetime
from typing import Any

API_TOKEN = re.compile(r"podium_[0-9a-f]{48}")
URL_PASSWORD = re.compile(r"(?<=://)[^/\s@]*:[^/\s]*@")
ADDRESS = re.compile(r"""(?<![^\s'"])/[^\s'"]+""")
# These put the address that was asked for into their messages.
QUOTE_ADDRESSES = ("django.request", "django.security", "gunicorn")


def route_of(request: object) -> str:
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "(no route)"


class Formatter(logging.Formatter):
    """One line for each event, with the values of `extra={"facts": ...}` as fields."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self.as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        message, facts = record.getMessage(), dict(getattr(record, "facts", {}))
        if record.name.startswith(QUOTE_ADDRESSES):
            message = ADDRESS.sub("/…", message)
        if request := getattr(record, "request", None):
            facts["route"] = route_of(request)
        head: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": message,
        }
        trace = {"trace": self.formatException(record.exc_info)} if record.exc_info else {}
        if self.as_json:
            line = json.dumps(head | {"pid": record.process} | facts | trace, default=str)
        else:
            words = [*head.values(), *(f"{name}={value}" for name, value in facts.items())]
            line = "\n".join([" ".join(words), *trace.values()])
        return URL_PASSWORD.sub("…@", API_TOKEN.sub("podium_…", line))
