"""Seeing a request as the visitor made it, not as a reverse proxy passed it on."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase


class ProxyMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if settings.PROXY_COUNT:
            meta = request.META
            if settings.PODIUM_URL:
                meta["wsgi.url_scheme"], meta["HTTP_HOST"] = urlsplit(settings.PODIUM_URL)[:2]
            with suppress(ValueError, IndexError):
                # Each proxy appends the address that it saw; whatever stands before those is the client's own claim.
                seen = meta.get("HTTP_X_FORWARDED_FOR", "").split(",")[-settings.PROXY_COUNT]
                if not ip_address(meta.get("REMOTE_ADDR") or "::1").is_global:
                    meta["REMOTE_ADDR"] = str(ip_address(seen.strip()))
        return self.get_response(request)
