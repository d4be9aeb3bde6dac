from ipaddress import ip_network

from django.conf import settings
from django.http import HttpRequest

from podium import data_folder
from podium.operations.listening import DEFAULT_BIND


def absolute_url(request: HttpRequest, path: str) -> str:
    """The address under which people reach this path, which behind a proxy is not the one that we see."""
    return settings.PODIUM_URL + path if settings.PODIUM_URL else request.build_absolute_uri(path)


def site_url() -> str:
    """The site's address for commands, which have no request to read it from."""
    return settings.PODIUM_URL or data_folder.last_address(settings.DATA_DIR) or f"http://{DEFAULT_BIND}"


def client_address(request: HttpRequest) -> str:
    return request.META.get("REMOTE_ADDR", "")


def client_network(request: HttpRequest) -> str:
    """What throttles count by: the address or, as one IPv6 subscriber has a whole /64 of them, that."""
    address = client_address(request)
    return str(ip_network((address, 64), strict=False)) if ":" in address and "." not in address else address
