"""Keeping `podium` child processes running."""

import contextlib
import logging
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, field

from django.conf import settings

from podium.operations import lifeline

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.2
# A child that cannot start is tried again only this often.
RESTART_SECONDS = 2


@dataclass
class Child:
    arguments: tuple[str, ...]
    descriptors: tuple[int, ...]
    process: subprocess.Popen[bytes] = field(init=False)
    started: float = field(init=False)

    def signal(self, number: int) -> None:
        """Reach the child and all that it started. macOS refuses a group that holds only a dead process."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, number)


class Supervisor:
    def __init__(self) -> None:
        self.stopping = False
        self.restarts = 0
        self._kept: list[Child] = []
        self._children: list[Child] = []
        self._lifeline, self._held_end = os.pipe()

    def __enter__(self) -> "Supervisor":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, self._ask_to_stop)
        return self

    def __exit__(self, *_: object) -> None:
        for child in self._children:
            child.signal(signal.SIGTERM)
        deadline = time.monotonic() + lifeline.GRACE_SECONDS
        for child in self._children:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.process.wait(deadline - time.monotonic())
            child.signal(signal.SIGKILL)
            child.process.wait()

    def keep(self, *arguments: str, descriptors: tuple[int, ...] = ()) -> None:
        """Start a command, and start it again whenever it ends."""
        self._kept.append(self._add(Child(arguments, descriptors)))

    def run_once(self, *arguments: str) -> bool:
        """Run a command to its end while tending the others, and say whether it succeeded."""
        child = self._add(Child(arguments, ()))
        while child.process.poll() is None:
            if not self.tend():
                return False
        self._children.remove(child)
        return child.process.returncode == 0

    def tend(self) -> bool:
        """Wait a moment and replace the children that died. False means that it is time to stop."""
        time.sleep(TICK_SECONDS)
        for child in self._kept:
            if not self.stopping and child.process.poll() is not None:
                child.signal(signal.SIGKILL)
                if time.monotonic() - child.started > RESTART_SECONDS:
                    name, status = " ".join(child.arguments), child.process.returncode
                    logger.warning("`podium %s` ended with status %s; starting it again", name, status)
                    self.restarts += 1
                    self._start(child)
        return not self.stopping

    def _add(self, child: Child) -> Child:
        self._start(child)
        self._children.append(child)
        return child

    def _start(self, child: Child) -> None:
        child.started = time.monotonic()
        child.process = subprocess.Popen(
            [sys.executable, "-m", "podium.cli", *child.arguments],
            # Python and Celery both import from the working directory, which may hold a user's own scoring.py.
            cwd=settings.PACKAGE_DIR.parent,
            env={**os.environ, "PODIUM_DATA_DIR": str(settings.DATA_DIR), lifeline.VARIABLE: str(self._lifeline)},
            stdin=subprocess.DEVNULL,
            pass_fds=(self._lifeline, *child.descriptors),
            start_new_session=True,
        )

    def _ask_to_stop(self, *_: object) -> None:
        self.stopping = True
