"""Refusing a request's body before it is read, and noticing one that was cut short."""

import errno
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, UnreadablePostError

from accounts.refusals import Refusal
from accounts.users import require_organizer_rights, signed_in
from competitions.models import Membership, Role
from competitions.storage import no_room, room_left
from podium.api.inputs import FORM_BYTES, largest_table
from podium.web.refusals import refusal_page
from submissions.intake import largest_submission

logger = logging.getLogger(__name__)

MULTIPART = "multipart/form-data"
VISITOR_BYTES = 1_000_000
SIGNED_IN_BYTES = 25_000_000


def _competes(request: HttpRequest, slug: str) -> bool:
    return Membership.objects.filter(user=signed_in(request.user), competition__slug=slug).exists()


def _organizes(request: HttpRequest, slug: str) -> bool:
    return Role.objects.filter(user=signed_in(request.user), competition__slug=slug, kind=Role.Kind.ORGANIZER).exists()


def _may_organize(request: HttpRequest, slug: str) -> bool:
    return bool(require_organizer_rights(request.user))


# The pages that take large files, by URL name: from whom, and how large.
LARGE_UPLOADS = {
    "submit": (_competes, largest_submission),
    "desk_trials": (_organizes, largest_submission),
    "desk_solution": (_organizes, largest_table),
    "desk_data": (_organizes, lambda: settings.MAX_DATA_FILE_BYTES),
    "from_table": (_may_organize, largest_table),
}


class UploadLimitMiddleware:
    """It stands before the CSRF check, which reads the whole body of every page's form."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if length := _stated_length(request):
            boundary = (request.content_params or {}).get("boundary", "") if request.content_type == MULTIPART else ""
            request._stream = WholeBody(request._stream, length, boundary)  # type: ignore[assignment]
        response = self.get_response(request)
        if request.content_type == MULTIPART:
            # When parsing fails, Django leaves the spooled file to the garbage collector.
            for handler in request.upload_handlers:
                with suppress(OSError):
                    handler.upload_interrupted()
        return response

    def process_view(self, request: HttpRequest, view: object, args: Any, kwargs: Any) -> HttpResponse | None:
        length = _stated_length(request)
        if not length:
            return None
        # The APIs take no cookies, so nothing reads their bodies before they have checked the caller and the size.
        is_page = not getattr(view, "csrf_exempt", False)
        try:
            if is_page and length > (limit := _page_limit(request, length, kwargs.get("slug", ""))) + FORM_BYTES:
                raise Refusal("too_large", f"This form takes up to {limit / 1e6:,.0f} MB.", 413)
            holds_file = request.content_type == MULTIPART or request.method == "PUT"
            # A larger one may be over its limit, which is the better thing to say; it is stopped as it is spooled.
            if holds_file and room_left() < length <= largest_submission() + FORM_BYTES:
                raise no_room()
            if is_page:
                request.POST  # noqa: B018 (read here, where a failure can still be explained)
        except Refusal as refusal:
            return refusal_page(request, refusal)
        except OSError as error:
            return self.process_exception(request, error) or refusal_page(request, no_room())
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, UnreadablePostError):
            return refusal_page(request, Refusal("incomplete", "The upload was cut short. Send it again.", 400))
        if isinstance(exception, OSError) and exception.errno in (errno.ENOSPC, errno.EDQUOT):
            logger.error("The disk is full")
            return refusal_page(request, no_room())
        return None


class WholeBody:
    """A body that fails if it ends early. Django would take what had arrived for the whole file."""

    def __init__(self, stream: IO[bytes], length: int, boundary: str) -> None:
        self._stream, self._left, self._tail = stream, length, b""
        self._closing = f"--{boundary}--".encode() if boundary else b""

    def read(self, size: int | None = -1) -> bytes:
        wanted = self._left if size is None or size < 0 else min(size, self._left)
        chunk = self._stream.read(wanted)
        return self._counted(chunk, ended=len(chunk) < wanted)

    def readline(self, size: int = -1) -> bytes:
        line = self._stream.readline(size)
        return self._counted(line, ended=size != 0 and not line)

    def close(self) -> None:
        self._stream.close()

    def _counted(self, chunk: bytes, ended: bool) -> bytes:
        self._left -= len(chunk)
        self._tail = (self._tail + chunk[-1024:])[-1024:]
        if ended if self._left else self._closing not in self._tail:
            raise OSError("The request's body is incomplete.")
        return chunk


def _stated_length(request: HttpRequest) -> int:
    try:
        return max(0, int(request.META.get("CONTENT_LENGTH", "")))
    except ValueError:
        return 0


def _page_limit(request: HttpRequest, length: int, slug: str) -> int:
    if length <= VISITOR_BYTES:
        return VISITOR_BYTES
    if upload := LARGE_UPLOADS.get(getattr(request.resolver_match, "url_name", "")):
        entitled, limit = upload
        if entitled(request, slug):
            return limit()
    return SIGNED_IN_BYTES if request.user.is_authenticated else VISITOR_BYTES
