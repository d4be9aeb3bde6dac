"""Addresses under the API that match no operation."""

from django.http import HttpRequest, HttpResponseBase
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt

from accounts.refusals import Refusal
from podium.api.errors import refusal_reply


@csrf_exempt
def unmatched(request: HttpRequest) -> HttpResponseBase | None:
    """Serve an address that lacks its last slash. Clients follow a redirect with GET, and would drop an upload."""
    match = resolve(request.path_info + "/")
    if match.func is not unmatched:
        return match.func(request, *match.args, **match.kwargs)
    return refusal_reply(Refusal("not_found", "The API has no such address. See /api/v1/docs/.", 404))
