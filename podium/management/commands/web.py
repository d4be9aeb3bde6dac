import gc
import logging
import resource
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser
from django.db import connections
from gunicorn.app.base import BaseApplication
from gunicorn.http.unreader import SocketUnreader
from gunicorn.util import import_app

from podium.operations.cleanup import keep_temporary_files_clean
from podium.operations.lifeline import GRACE_SECONDS
from podium.operations.listening import DEFAULT_BIND
from podium.operations.upload_handler import SparingUploadHandler

# Started as needed. With one for each of a hall's browsers, no upload waits for a thread.
THREADS = 2048
OPEN_FILES = 8192


class Server(BaseApplication):
    def __init__(self, bind: str) -> None:
        self.bind = bind
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self.bind,
            "workers": settings.WEB_PROCESSES,
            "worker_class": "gthread",
            "threads": THREADS,
            "worker_connections": OPEN_FILES // 2,
            # Longer than the pause between two polls of a page, so that a browser keeps its connection.
            "keepalive": 20,
            "graceful_timeout": GRACE_SECONDS - 1,
            "preload_app": True,
            # A proxy on this host would pass on a visitor's SCRIPT_NAME, and into the links of pages that others get.
            "forwarder_headers": "",
            "control_socket_disable": True,
            "loglevel": "warning",
            "on_starting": _log_as_the_site_does,
            "post_fork": lambda server, worker: keep_temporary_files_clean(),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        application = import_app("podium.wsgi:application")
        # Whatever gunicorn receives beyond what is asked for, it copies again at each read: half of an upload's time.
        SocketUnreader.max_body_chunk = SparingUploadHandler.chunk_size
        connections.close_all()
        gc.freeze()  # The collector would otherwise copy the memory that the forked processes share.
        return application


def _log_as_the_site_does(server: object) -> None:
    logging.getLogger("gunicorn.error").handlers = logging.getLogger().handlers[:]


class Command(BaseCommand):
    help = "Run the web server alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default=DEFAULT_BIND, metavar="HOST:PORT", help="default: %(default)s")

    def handle(self, *args: Any, bind: str, **options: Any) -> None:
        # Each browser keeps a socket open, and macOS allows a process 256 unless it asks for more.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 < hard < OPEN_FILES else OPEN_FILES, hard))
        Server(bind).run()
