"""The processes that a test's own site has started."""

import os
import signal
import subprocess
from contextlib import contextmanager

from tests.services import wait_for


def _running():
    listing = subprocess.run(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], capture_output=True, text=True, check=True)
    rows = [line.split(None, 3) for line in listing.stdout.splitlines()]
    return [(int(pid), int(parent), command) for pid, parent, state, command in rows if not state.startswith("Z")]


def descendants(site, doing=""):
    """The ids of those whose command holds `doing`, parents first."""
    running, family = _running(), [(site.process.pid, "")]
    for member, _ in family:
        family += [(pid, command) for pid, parent, command in running if parent == member]
    return [pid for pid, command in family[1:] if doing in command]


def stalled_worker(site):
    return wait_for(lambda: int((site.data_dir / "stalled").read_text()), ignoring=[FileNotFoundError, ValueError])


def alive(pids):
    return set(pids) & {pid for pid, _, _ in _running()}


@contextmanager
def paused(pids):
    """Pause them only while they are idle, or one may be holding SQLite's lock."""
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)
