"""The Kaggle clients' calls: a POST of JSON to `<service>/<Method>`, with errors in the form that they print."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils.functional import cached_property
from rest_framework import serializers

from accounts.refusals import Refusal
from competitions.models import Competition
from competitions.viewer import Viewer
from podium.api.authentication import presented_token
from podium.api.callers import Caller
from podium.api.endpoint import stated_length
from podium.api.errors import as_refusal, retry_headers, sentence
from podium.api.inputs import Identifier, Input
from podium.api.paging import LARGEST_PAGE

PAGE_SIZE = 20


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, **options)


class Arguments(serializers.Serializer):
    """All that any method reads. The clients leave out what is at its default, and add fields of no use here."""

    token = _text()
    competitionName = _text()
    search = _text(max_length=200)
    group = _text()
    sortBy = _text()
    pageName = _text()
    fileName = _text(max_length=255)
    contentLength = Identifier(default=0)
    blobFileTokens = _text()
    submissionDescription = _text()
    sandbox = serializers.BooleanField(default=False)
    ref = Identifier(default=0)
    submissionId = Identifier(default=0)
    page = serializers.IntegerField(default=1, max_value=10**9)
    pageSize = Identifier(default=0)
    pageToken = serializers.RegexField(r"\A[0-9]{1,12}\Z", default="", allow_blank=True)


@dataclass
class Call:
    request: HttpRequest
    arguments: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.arguments[name]

    @cached_property
    def caller(self) -> Caller:
        return Caller(presented_token(self.request))

    @cached_property
    def viewer(self) -> Viewer:
        try:
            return self.caller.view(self["competitionName"])
        except Refusal as refusal:
            if refusal.status == 404:
                refusal.message += " If the competition is invite-only, join it through its link first."
            raise

    def page(self, items: Any) -> tuple[list[Any], dict[str, str]]:
        """The records that were asked for, and the part of the reply that leads to the next ones."""
        size = min(self["pageSize"] or PAGE_SIZE, LARGEST_PAGE)
        start = int(self["pageToken"] or max(0, self["page"] - 1) * size)
        records = list(items[start : start + size + 1])
        return records[:size], {"nextPageToken": str(start + size)} if len(records) > size else {}


Method = Callable[[Call], dict[str, Any] | HttpResponseBase]


def answer(request: HttpRequest, method: Method) -> HttpResponseBase:
    try:
        reply = method(Call(request, _arguments(request)))
    except Exception as error:
        if (refusal := as_refusal(error)) is None:
            raise
        # With any other status the clients drop our sentence, or add advice about kaggle.com.
        return failure(400, sentence(refusal), retry_headers(refusal))
    return reply if isinstance(reply, HttpResponseBase) else JsonResponse(reply)


def failure(status: int, message: str, headers: dict[str, str] | None = None) -> JsonResponse:
    return JsonResponse({"code": status, "message": message}, status=status, headers=headers)


def record(**fields: Any) -> dict[str, Any]:
    """The clients crash on a null, and misread any time that is not plain UTC."""
    return {
        name: f"{value.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if isinstance(value, datetime) else value
        for name, value in fields.items()
        if value is not None
    }


def score_text(competition: Competition, score: float | None) -> str | None:
    return None if score is None else f"{score:.{competition.decimals}f}"


def _arguments(request: HttpRequest) -> dict[str, Any]:
    Input.check_length(stated_length(request.META))
    try:
        arguments = Arguments(data=json.loads(request.body or "{}"))
    except (ValueError, RecursionError):
        raise Refusal("parse_error", "The request is not JSON.", 400) from None
    arguments.is_valid(raise_exception=True)
    return arguments.validated_data
