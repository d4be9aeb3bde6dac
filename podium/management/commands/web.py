import gc
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser
from django.db import connections
from gunicorn.app.base import BaseApplication
from gunicorn.util import import_app

from podium.operations.lifeline import GRACE_SECONDS
from podium.operations.listening import DEFAULT_BIND


class Server(BaseApplication):
    def __init__(self, bind: str) -> None:
        self.bind = bind
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self.bind,
            "workers": settings.WEB_PROCESSES,
            "worker_class": "gthread",
            "threads": settings.WEB_THREADS,
            # Longer than the pause between two polls of a page, so that a browser keeps its connection.
            "keepalive": 20,
            "graceful_timeout": GRACE_SECONDS - 1,
            "preload_app": True,
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        application = import_app("podium.wsgi:application")
        connections.close_all()
        gc.freeze()  # The collector would otherwise copy the memory that the forked processes share.
        return application


class Command(BaseCommand):
    help = "Run the web server alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default=DEFAULT_BIND, metavar="HOST:PORT", help="default: %(default)s")

    def handle(self, *args: Any, bind: str, **options: Any) -> None:
        Server(bind).run()
