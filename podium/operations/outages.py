import logging
from collections.abc import Callable

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse

logger = logging.getLogger(__name__)

MESSAGE = "The site's database is not available just now. Try again in a moment."


class OutageMiddleware:
    """Tell clients to come back when the database is away or full. A page's frame would need it, so there is none."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, OperationalError | InterfaceError):
            return None
        logger.error("The database failed: %s", exception, extra={"request": request})
        if request.get_preferred_type(["application/json", "text/html"]) == "text/html":
            return HttpResponse(MESSAGE, "text/plain; charset=utf-8", 503, headers={"Retry-After": "5"})
        return JsonResponse({"code": "unavailable", "message": MESSAGE}, status=503, headers={"Retry-After": "5"})
