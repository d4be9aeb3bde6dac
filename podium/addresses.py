from django.conf import settings
from django.http import HttpRequest


def absolute_url(request: HttpRequest, path: str) -> str:
    """The address under which people reach this path, which behind a proxy is not the one that we see."""
    return settings.PODIUM_URL + path if settings.PODIUM_URL else request.build_absolute_uri(path)


def client_address(request: HttpRequest) -> str:
    return request.META.get("REMOTE_ADDR", "")
