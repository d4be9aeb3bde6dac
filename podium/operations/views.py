from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Token
from accounts.refusals import Refusal, forbidden
from accounts.users import require_admin
from podium.api.authentication import presented_token
from podium.api.errors import refusal_reply
from podium.operations.health import failing_parts
from podium.operations.metrics import exposition


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    if failing := failing_parts():
        return JsonResponse({"status": "failing", "failing": failing}, status=503)
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse | None:
    try:
        token = presented_token(request)
        require_admin(token.user if token else request.user)
        if token and token.scope != Token.Scope.FULL:
            raise forbidden("This token can only download data, submit and read scores.")
    except Refusal as refusal:
        return refusal_reply(refusal)
    return HttpResponse(exposition(), "text/plain; version=0.0.4; charset=utf-8")
