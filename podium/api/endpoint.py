"""What every REST operation is made of: an `Endpoint` with methods that `operation` describes.

class Launch(Endpoint):
    @operation("Launch a draft", reply=CompetitionDetails)
    def post(self) -> object:
        lifecycle.launch(self.viewer)
        return details(self.request, self.viewer)
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.http import HttpResponseBase

# Python 3.11's own holds one lock for all instances, so a slow upload would stall every other request.
from django.utils.functional import cached_property
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from rest_framework.permissions import SAFE_METHODS
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from accounts.refusals import Refusal, not_found
from competitions.join_codes import redeem
from competitions.viewer import Viewer
from podium.addresses import client_network
from podium.api import paging
from podium.api.authentication import token_required
from podium.api.callers import Caller
from podium.api.errors import Error
from podium.api.inputs import Input, Upload
from podium.api.replies import FILE

JOIN_CODE = OpenApiParameter("code", description="A join code, to read an invite-only competition before joining.")
Handler = Callable[..., Any]


@dataclass(frozen=True)
class Terms:
    query: type[Serializer] = Serializer
    body: type[Input] = Input
    anonymous: bool = False
    submit_token: bool = False


class Endpoint(APIView):
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    permission_classes = ()

    @cached_property
    def caller(self) -> Caller:
        return Caller(self.request.auth)  # type: ignore[arg-type]

    @cached_property
    def viewer(self) -> Viewer:
        """The caller's view of the competition that `slug` in the path names."""
        return self.caller.view(self.kwargs["slug"], self.codes())

    def codes(self, typed: str = "") -> list[str]:
        """The join code in `typed` or the query, once it is known to be real. Wrong guesses are throttled."""
        typed = typed or self.request.query_params.get("code", "")
        return [redeem(self.caller.person, typed, client_network(self.request)).join_code] if typed else []

    @cached_property
    def query(self) -> dict[str, Any]:
        return _valid(self._terms.query(data=self.request.query_params))

    @cached_property
    def body(self) -> dict[str, Any]:
        """Read at first use, so a handler can refuse a caller before it takes their upload."""
        self._terms.body.check_length(stated_length(self.request.META))
        partial = self.request.method == "PATCH"
        try:
            return _valid(self._terms.body(data=self.request.data, partial=partial, context={"zone": self._zone}))
        except RecursionError:
            raise Refusal("parse_error", "The JSON is nested too deeply.", 400) from None

    def page(self, items: Any, show: Callable[[Any], Iterable[Any]] = list) -> dict[str, Any]:
        return paging.Page.asked_by(self.request).of(items, show)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # Errors are JSON and files are files, whatever the Accept header asks for.
        request.accepted_renderer, request.accepted_media_type = JSONRenderer(), JSONRenderer.media_type
        self.headers["Cache-Control"] = "private, no-cache"
        if request.method not in self.allowed_methods:
            self.http_method_not_allowed(request)
        if self.caller.token is None and not self._terms.anonymous:
            raise token_required()
        if self.caller.submits_only and not self._terms.submit_token:
            raise Refusal("token_scope", "This token can only download data, submit and read scores.", 403)
        if any("\0" in str(part) for part in kwargs.values()):
            raise not_found()
        if request.method not in SAFE_METHODS:
            self.caller.count_write()

    def _zone(self) -> str | None:
        return self.viewer.competition.time_zone if "slug" in self.kwargs else None

    @cached_property
    def _terms(self) -> Terms:
        return getattr(getattr(self, str(self.request.method).lower()), "terms", Terms())


def operation(
    summary: str,
    *,
    query: type[Serializer] | None = None,
    body: type[Input] | None = None,
    example: Mapping[str, Any] | None = None,
    reply: Any = None,
    status: int = 200,
    other_replies: Mapping[Any, Any] | None = None,
    parameters: Sequence[OpenApiParameter] = (),
    anonymous: bool = False,
    submit_token: bool = False,
) -> Callable[[Handler], Handler]:
    """Describe a handler once, for the checks, the reply and the OpenAPI document.

    The handler takes the path's arguments other than `slug`. It returns a response, or what `reply` is to read:
    `reply` is a serializer, `page_of` one, `FILE`, or None for 204. Unless `anonymous` or `submit_token` says
    otherwise, only a full token gets in.
    """
    status = 204 if reply is None else status
    paged = isinstance(reply, type) and issubclass(reply, paging.Paged)
    media_type = "multipart/form-data" if body and issubclass(body, Upload) else "application/json"

    def describe(handler: Handler) -> Handler:
        @wraps(handler)
        def respond(self: Endpoint, request: Request, slug: str = "", **path: Any) -> HttpResponseBase:
            result = handler(self, **path)
            if isinstance(result, HttpResponseBase):
                return result
            return Response(reply and reply(result, context={"request": request}).data, status)

        respond.terms = Terms(query or Serializer, body or Input, anonymous, submit_token)  # type: ignore[attr-defined]
        success = (status, "*/*") if reply is FILE else status
        return extend_schema(
            operation_id=slugify(summary).replace("-", "_"),
            summary=summary,
            tags=[handler.__module__.rpartition(".")[2].replace("_", " ").capitalize()],
            auth=[{"token": []}, *([{}] if anonymous else [])],  # type: ignore[list-item]
            parameters=[*([query] if query else []), *parameters, *(paging.PARAMETERS if paged else [])],
            request=body and {media_type: body},
            examples=[OpenApiExample("Example", example, request_only=True)] if example else None,
            responses={success: reply, **(other_replies or {}), "4XX": Error},
        )(respond)

    return describe


def stated_length(meta: Mapping[str, Any]) -> int:
    """Django reads a body without a length as an empty one, which would be refused for the wrong reason."""
    length = str(meta.get("CONTENT_LENGTH", ""))
    if "HTTP_TRANSFER_ENCODING" in meta and not length:
        raise Refusal("length_required", "Send the body with a Content-Length, not in chunks.", 411)
    return int(length) if length.isdecimal() else 0


def _valid(serializer: Serializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
