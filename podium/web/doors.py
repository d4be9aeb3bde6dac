"""The plumbing between a request and a rule: finding the viewer, and turning a refusal into a message."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_POST

from accounts.refusals import Refusal, invalid
from accounts.users import signed_in
from competitions.viewer import Viewer, view

View = Callable[..., HttpResponseBase]
PAGE_SIZE = 50
MAX_REMEMBERED_CODES = 30


def held_codes(request: HttpRequest) -> list[str]:
    """The join codes whose links this browser has followed."""
    return request.session.get("codes", [])


def remember_code(request: HttpRequest, code: str) -> None:
    request.session["codes"] = [code, *(held for held in held_codes(request) if held != code)][:MAX_REMEMBERED_CODES]


def competition_page(page: View) -> View:
    """Call `page(request, viewer, ...)` for the competition that the address names."""

    @wraps(page)
    def with_viewer(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
        return page(request, view(request.user, slug, held_codes(request)), **kwargs)

    return with_viewer


def show(request: HttpRequest, viewer: Viewer, template: str, **context: Any) -> HttpResponse:
    response = render(request, template, {"viewer": viewer, "competition": viewer.competition, **context})
    add_never_cache_headers(response)
    return response


def polled(
    request: HttpRequest, version: str, render: Callable[[], str], headers: dict[str, str] | None = None
) -> HttpResponse:
    """A fragment that is rendered only if the version differs from the one that the page has."""
    if request.headers.get("If-None-Match") == f'"{version}"':
        return HttpResponseNotModified(headers=headers)
    return HttpResponse(
        render(), headers={"ETag": f'"{version}"', "Cache-Control": "private, no-store", **(headers or {})}
    )


def wants_json(request: HttpRequest) -> bool:
    """Forms marked `data-async` ask for JSON, so that an error leaves the page and its chosen files as they are."""
    return request.headers.get("Accept") == "application/json"


def go_to(request: HttpRequest, address: str) -> HttpResponse:
    return JsonResponse({"location": address}) if wants_json(request) else redirect(address)


def action(back: str) -> Callable[[Callable[..., Any]], View]:
    """Make a POST view of a function that returns a sentence of success, or a response of its own.

    It leads back to the page named `back`, which shows that sentence or the refusal.
    """

    def decorate(do: Callable[..., Any]) -> View:
        @require_POST
        @wraps(do)
        def act(request: HttpRequest, slug: str | None = None, **kwargs: Any) -> HttpResponseBase:
            viewer = [view(request.user, slug, held_codes(request))] if slug else []
            signed_in(request.user)
            try:
                outcome = do(request, *viewer, **kwargs)
            except Refusal as refusal:
                if wants_json(request) or refusal.status in (403, 404):
                    raise
                messages.error(request, refusal.message)
            else:
                if isinstance(outcome, HttpResponseBase):
                    return outcome
                messages.success(request, outcome)
            return go_to(request, reverse(back, args=[slug] if slug else []))

        return act

    return decorate


def page_or_action(page: View, act: View) -> View:
    """One address that shows a form and takes it."""
    return lambda request, **kwargs: (act if request.method == "POST" else page)(request, **kwargs)


def posted(request: HttpRequest, form: type[forms.BaseForm], **options: Any) -> dict[str, Any]:
    """The clean values of a small form, or a refusal that names the first fault."""
    bound = form(request.POST, request.FILES, **options)
    if not bound.is_valid():
        name, errors = next(iter(bound.errors.items()))
        raise invalid(name, f"{bound[name].label}: {errors[0]}" if name in bound.fields else str(errors[0]))
    return bound.cleaned_data


def text(values: Any, name: str) -> str:
    """One text value from request.GET or request.POST, without the NULs that no database column holds."""
    return values.get(name, "").replace("\0", "").strip()


def bound_data(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_into(form: forms.BaseForm) -> Iterator[None]:
    """Show a refusal on the form, beside the field that it concerns."""
    try:
        yield
    except Refusal as refusal:
        if refusal.status in (401, 403, 404):
            raise
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)


def obstacle_to(check: Callable[..., object], *args: Any) -> Refusal | None:
    """Why a rule would refuse, for a page that says so in place of its form."""
    try:
        check(*args)
    except Refusal as refusal:
        return refusal
    return None


def require_unchanged(request: HttpRequest, fingerprint: str) -> None:
    """Refuse a form that showed something else than is stored now: saving it would undo another person's change."""
    if request.POST.get("shown", fingerprint) != fingerprint:
        raise Refusal("changed_meanwhile", "This has changed since you opened the page. Reload it, and try again.")


def paginate(request: HttpRequest, items: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))
