"""How the API shows a refusal, whether the rules raised it or Django and DRF did."""

from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import Http404, JsonResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from rest_framework import exceptions, serializers
from rest_framework.settings import api_settings

from accounts.refusals import Refusal, invalid, not_found


class Error(serializers.Serializer):
    code = serializers.CharField(help_text="Stable, for programs.")
    message = serializers.CharField(help_text="A sentence for people.")
    field = serializers.CharField(required=False, help_text="The input at fault, where there is one.")


def as_refusal(error: Exception) -> Refusal | None:
    """None for a fault of ours."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, Http404):
        return not_found()
    if isinstance(error, exceptions.ValidationError):
        return _first_problem(error.detail)
    if isinstance(error, exceptions.APIException):
        return Refusal(error.default_code, str(error.detail), error.status_code)
    if isinstance(error, SuspiciousOperation | MultiPartParserError | UnreadablePostError):
        return Refusal("parse_error", "The request is malformed, incomplete or has too many parts.", 400)
    return None


def sentence(refusal: Refusal) -> str:
    """A form shows a complaint beside its field; a script needs the field named."""
    return f"{refusal.field}: {refusal.message}" if refusal.field and refusal.code == "invalid" else refusal.message


def retry_headers(refusal: Refusal) -> dict[str, str]:
    return {} if refusal.retry_after is None else {"Retry-After": str(refusal.retry_after)}


def refusal_reply(error: Exception, context: object = None) -> JsonResponse | None:
    refusal = as_refusal(error)
    if refusal is None:
        return None
    body = {"code": refusal.code, "message": sentence(refusal), **({"field": refusal.field} if refusal.field else {})}
    challenge = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else {}
    return JsonResponse(body, status=refusal.status, headers=retry_headers(refusal) | challenge)


def _first_problem(detail: Any) -> Refusal:
    field = next(iter(detail)) if isinstance(detail, dict) else None
    while isinstance(detail, dict | list):
        detail = next(filter(None, detail.values() if isinstance(detail, dict) else detail))
    return invalid(None if field == api_settings.NON_FIELD_ERRORS_KEY else field, str(detail))
