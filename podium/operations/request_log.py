import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from podium.addresses import client_address
from podium.operations.logs import route_of

logger = logging.getLogger(__name__)


class RequestLogMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started = time.monotonic()
        response = self.get_response(request)
        # A hall full of polling browsers would bury everything else.
        level = logging.DEBUG if request.method in ("GET", "HEAD") and response.status_code < 400 else logging.INFO
        if logger.isEnabledFor(level):
            facts = {
                "method": request.method,
                "route": route_of(request),
                "status": response.status_code,
                "ms": round(1000 * (time.monotonic() - started)),
                "client": client_address(request),
            }
            logger.log(level, "request", extra={"facts": facts})
        return response
