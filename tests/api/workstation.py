"""A competitor's computer: its own home folder, and Python that can reach one loopback port alone."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

GUARD = """
import os, sys

def guard(event, arguments):
    if event == "socket.connect":
        address = arguments[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        address = arguments
    else:
        return
    if tuple(address[:2]) != ("127.0.0.1", {port}):
        with open({log!r}, "a") as log:
            print(event, address, file=log)
        os._exit(99)

sys.addaudithook(guard)
"""


class Workstation:
    def __init__(self, folder, site_url, **env):
        self.folder, self.blocked = folder, folder / "blocked"
        (folder / "site").mkdir(parents=True)
        guard = GUARD.format(port=urlsplit(site_url).port, log=str(self.blocked))
        (folder / "site" / "sitecustomize.py").write_text(guard)
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.env = {"HOME": str(folder), "PATH": path, "PYTHONPATH": str(folder / "site"), "PYTHONUTF8": "1", **env}

    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def run(self, *command, status=0, typed="", **env):
        """Return all that the command printed. In a session of its own, it cannot ask the terminal for anything."""
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=self.env | env,
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
            start_new_session=True,
        )
        assert not self.blocked.exists(), f"It tried another address: {self.blocked.read_text()}"
        assert done.returncode == status, done.stdout
        return done.stdout

    def python(self, code, **options):
        return self.run(sys.executable, "-c", code, **options)

    def kaggle(self, *arguments, **options):
        return self.run(sys.executable, "podium_kaggle.py", *arguments, **options)
