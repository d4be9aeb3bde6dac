"""The socket that the site listens on."""

import errno
import ipaddress
import socket
from urllib.parse import urlsplit

from django.core.management import CommandError

DEFAULT_BIND = "127.0.0.1:8000"


def listen(bind: str) -> socket.socket:
    try:
        parts = urlsplit(f"//{bind}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or port is None:
        raise CommandError(f"--bind takes HOST:PORT, such as {DEFAULT_BIND}, or 0.0.0.0:8000 to let others in.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Another program is using port {port}. Stop it, or pick a port with --bind.") from error
        raise CommandError(f"Cannot listen on {bind}: {error.strerror}.") from error


def local_url(listener: socket.socket) -> str:
    """An address at which this machine reaches the listener."""
    host, port = listener.getsockname()[:2]
    if listener.family == socket.AF_INET6:
        return f"http://[{'::1' if is_open_to_all(listener) else host}]:{port}"
    return f"http://{'127.0.0.1' if is_open_to_all(listener) else host}:{port}"


def is_open_to_all(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_unspecified
