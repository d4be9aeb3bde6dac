from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from podium.operations.health import failing_parts


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    if failing := failing_parts():
        return JsonResponse({"status": "failing", "failing": failing}, status=503)
    return JsonResponse({"status": "ok"})
