"""A child reads a pipe that only its supervisor writes to, so it notices even a supervisor that was killed."""

import os
import signal
import threading
import time

VARIABLE = "PODIUM_LIFELINE"
GRACE_SECONDS = 3


def end_with_supervisor() -> None:
    if descriptor := os.environ.pop(VARIABLE, ""):
        threading.Thread(target=_watch, args=(int(descriptor),), daemon=True).start()


def _watch(descriptor: int) -> None:
    os.read(descriptor, 1)
    os.killpg(0, signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)
