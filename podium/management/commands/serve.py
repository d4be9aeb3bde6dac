import socket
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection

from accounts.users import new_setup_secret
from notifications.dispatch import SCORING_QUEUE, SLOW_QUEUE
from podium import data_folder
from podium.operations.listening import DEFAULT_BIND, is_open_to_all, listen, local_url
from podium.operations.supervisor import Supervisor


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and the scheduler until stopped."
    # The checks import every page, which this process would then hold in memory for nothing.
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default=DEFAULT_BIND, metavar="HOST:PORT", help="default: %(default)s")
        parser.add_argument("--demo", action="store_true", help="add two example competitions, once")

    def handle(self, *args: Any, bind: str, demo: bool, **options: Any) -> None:
        with data_folder.sole_use(settings.DATA_DIR), listen(bind) as listener, Supervisor() as supervisor:
            call_command("migrate", verbosity=0)
            data_folder.note_address(settings.DATA_DIR, local_url(listener))
            supervisor.keep("web", "--bind", f"fd://{listener.fileno()}", descriptors=(listener.fileno(),))
            for queue in [SCORING_QUEUE] * settings.SCORING_WORKERS + [SLOW_QUEUE]:
                supervisor.keep("worker", queue)
            supervisor.keep("beat")
            while supervisor.tend() and not _answers(local_url(listener)):
                if supervisor.restarts:
                    raise CommandError("The site could not start. The lines above say why.")
            if demo and not supervisor.run_once("demo") and not supervisor.stopping:
                self.stderr.write("The demo could not be added. The site runs without it.")
            if not supervisor.stopping:
                self._greet(listener)
            connection.close()
            while supervisor.tend():
                pass

    def _greet(self, listener: socket.socket) -> None:
        url = settings.PODIUM_URL or local_url(listener)
        lines = [f"Podium is running at {url}/"]
        if is_open_to_all(listener) and not settings.PODIUM_URL:
            lines.append(f"Others reach it on port {listener.getsockname()[1]} of this machine's name or address.")
        if secret := new_setup_secret():
            lines.append(f"Create the first admin with this one-time link: {url}/setup/{secret}/")
        lines.append(f"Its data is in {settings.DATA_DIR}. Press Ctrl-C to stop.")
        self.stdout.write("\n".join(lines))
        self.stdout.flush()


def _answers(url: str) -> bool:
    client = HTTPConnection(urlsplit(url).netloc, timeout=1)
    try:
        client.request("GET", "/healthz")
        client.getresponse()
    except (OSError, HTTPException):
        return False
    finally:
        client.close()
    return True
