"""Real servers for tests: throw-away copies on free loopback ports."""

import csv
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import psycopg2
import pytest
import redis

CHECKOUT = Path(__file__).resolve().parents[1]
SITE_VARIABLES = ("PODIUM_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "CELERY_", "AWS_")
PODIUM = (sys.executable, str(CHECKOUT / "manage.py"))
_ports_given = set()


def missing(reason):
    """Skip the test, except in CI, where everything has to run."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def find_program(name, hint, *folders):
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    return shutil.which(name, path=path) or missing(f"{name} is not installed. Install it with: {hint}")


def free_port():
    """Never the same one twice: its server may not have taken it yet."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return port


def wait_for(condition, seconds=60, ignoring=()):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(*ignoring):
            if value := condition():
                return value
        time.sleep(0.05)
    raise TimeoutError(f"{condition} was still not true after {seconds} s.")


def site_environment(**variables):
    """This process's environment without anything that configures a site, plus the given variables."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith((*SITE_VARIABLES, "DJANGO_"))}
    return kept | {name: str(value) for name, value in variables.items()}


class Service:
    """A process with a folder and a log of its own. It can be halted and started again."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="podium-service-")).resolve()
        self.port = free_port()
        self.process = None

    @property
    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def spawn(self, command, ready, ignoring=(), **options):
        def is_up():
            assert self.process.poll() is None, self.log
            return ready()

        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, **options)
        try:
            return wait_for(is_up, 180, ignoring)
        except BaseException:
            self.stop()
            raise

    def halt(self, how=None):
        self.process.send_signal(how or self.stop_signal)
        self.process.wait(30)

    def stop(self):
        if self.process:
            self.halt()
        with suppress(FileNotFoundError):
            print(self.log[-10_000:])  # Shown when a test fails.
        shutil.rmtree(self.folder, ignore_errors=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Postgres(Service):
    stop_signal = signal.SIGQUIT

    def __init__(self, password=""):
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = Path(find_program("initdb", "apt install postgresql", *installed)).resolve().parent
        super().__init__()
        self.as_user = {"user": "nobody"} if os.geteuid() == 0 else {}  # It refuses to run as root.
        if self.as_user:
            shutil.chown(self.folder, "nobody")
        self.password = password or uuid.uuid4().hex
        (self.folder / "password").write_text(self.password)
        initdb = [self.programs / "initdb", "-D", "data", "-U", "podium", "--pwfile", "password", "-A", "password"]
        options = ["-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([*initdb, *options], cwd=self.folder, check=True, capture_output=True, **self.as_user)
        self.start()

    def start(self):
        command = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        self.spawn(command, lambda: self.query("SELECT 1"), [psycopg2.OperationalError], **self.as_user)

    def url(self, database="postgres"):
        return f"postgres://podium:{self.password}@127.0.0.1:{self.port}/{database}"

    def query(self, sql, database="postgres"):
        with closing(psycopg2.connect(self.url(database))) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor.description and cursor.fetchall()

    def new_database(self):
        name = f"site_{uuid.uuid4().hex}"
        self.query(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Service):
    stop_signal = signal.SIGKILL

    def __init__(self):
        self.program = find_program("redis-server", "apt install redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.spawn(command, self.client.ping, [redis.ConnectionError])


class Installation(Service):
    """A data folder and settings, on which `podium` commands run. Keyword arguments are its environment."""

    def __init__(self, program=PODIUM, **env):
        super().__init__()
        self.program = program
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = site_environment(**{"PODIUM_DATA_DIR": self.folder / "data", **env})
        self.data_dir = Path(self.env["PODIUM_DATA_DIR"])

    def run(self, *arguments, check=True):
        """Run a `podium` command on this site."""
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def addusers(self, *names, organizer=False, admin=False):
        """Accounts with `username`, `token` and `link`. One call for several is quicker than several calls."""
        printed = self.run("adduser", *["--organizer"] * organizer, *["--admin"] * admin, *names).stdout
        return [SimpleNamespace(**row) for row in csv.DictReader(printed.splitlines())]

    def adduser(self, name, organizer=False, admin=False):
        return self.addusers(name, organizer=organizer, admin=admin)[0]


class RunningSite(Installation):
    """`podium serve`, ready for requests."""

    def __init__(self, demo=False, **options):
        super().__init__(**options)
        self.demo = demo
        self.start()

    def start(self):
        command = [*self.program, "serve", "--bind", f"127.0.0.1:{self.port}", *["--demo"] * self.demo]
        self.spawn(command, lambda: "Ctrl-C" in self.log, env=self.env)
        link = re.search(r"\S+/setup/\S+", self.log)
        self.setup_link = link and link[0]
