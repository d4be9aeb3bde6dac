"""How pages show a refusal."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.views import defaults

from accounts.refusals import Refusal, not_found

HEADINGS = {403: "Not open to you", 404: "Nothing here", 413: "Too large", 429: "Not just now"}


class RefusalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return refusal_page(request, exception) if isinstance(exception, Refusal) else None


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if _reads_json(request):
        return JsonResponse({"code": refusal.code, "message": refusal.message}, status=refusal.status)
    if refusal.status == 401 and "HX-Request" not in request.headers:
        # A form's address may have no page, so come back to the page that held the form.
        form_page = urlsplit(request.headers.get("Referer", "/")).path
        return redirect_to_login(form_page if request.method == "POST" else request.get_full_path())
    context = {"heading": HEADINGS.get(refusal.status, "That cannot be done"), "refusal": refusal}
    return render(request, "refusal.html", context, status=refusal.status)


def page_not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_page(request, not_found())


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "The form has expired, or cookies are blocked. Go back, reload the page and try again."
    return refusal_page(request, Refusal("csrf", message, 403))


def server_error(request: HttpRequest) -> HttpResponse:
    if _reads_json(request):
        return refusal_page(request, Refusal("server_error", "Something went wrong on our side. Try again.", 500))
    return defaults.server_error(request)


def _reads_json(request: HttpRequest) -> bool:
    return request.path.startswith("/api/") or request.headers.get("Accept") == "application/json"
