"""When a request counts as received, which at a deadline decides whether its upload is on time."""

from datetime import datetime

from django.http import HttpRequest

# The key under which the web server notes it in the request's environment.
RECEIVED_AT = "podium.received_at"


def received_at(request: HttpRequest) -> datetime | None:
    """Ask once the body has been read. None where no server noted it, which intake takes for now."""
    return request.META.get(RECEIVED_AT)
