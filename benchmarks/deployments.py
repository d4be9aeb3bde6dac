"""Real sites on loopback, and what their processes use."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from io import StringIO
from typing import Any

import psutil

from tests.services import Postgres, Redis, RunningSite, Service, wait_for

DEPLOYMENTS = ("embedded", "cluster")
IDLE_CORES = 0.15


class Quiet(Service):
    def stop(self) -> None:
        """Of its log, show only what went wrong."""
        with redirect_stdout(StringIO()) as log:
            super().stop()
        print("".join(line for line in log.getvalue().splitlines(keepends=True) if "ERROR" in line), end="")


class DurablePostgres(Quiet, Postgres):
    def spawn(self, command: list[Any], *rest: Any, **options: Any) -> Any:
        """The tests switch fsync off."""
        return super().spawn([part for part in command if part != "-F"], *rest, **options)


class QuietRedis(Quiet, Redis):
    pass


class Site(Quiet, RunningSite):
    def __init__(self, servers: list[Service], **env: str) -> None:
        self.servers = servers
        super().__init__(DJANGO_SETTINGS_MODULE="benchmarks.rig.settings", **env)

    def processes(self, command: str = "") -> list[psutil.Process]:
        """All of them, database and broker included, or those that run one `podium` command."""
        roots = [psutil.Process(service.process.pid) for service in (self, *self.servers)]
        found = [process for root in roots for process in (root, *root.children(recursive=True))]
        return [process for process in found if not command or command in process.cmdline()]

    def cpu_seconds(self) -> float:
        total = 0.0
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    def settle(self) -> None:
        """Wait until the work in the background is done."""
        readings = []

        def idle() -> bool:
            readings.append(self.cpu_seconds())
            return len(readings) > 20 and readings[-1] - readings[-20] < IDLE_CORES

        wait_for(idle, 300)


@contextmanager
def deployed(deployment: str, **env: str) -> Iterator[Site]:
    with ExitStack() as stack:
        servers: list[Any] = []
        if deployment == "cluster":
            servers = [stack.enter_context(DurablePostgres()), stack.enter_context(QuietRedis())]
            env |= {"DATABASE_URL": servers[0].new_database(), "REDIS_URL": servers[1].url}
        site = Site(servers, **env)
        stack.callback(site.stop)
        yield site
