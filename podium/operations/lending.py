"""Many threads share a few database connections.

Threads are cheap, and a slow upload or download holds one for minutes. Connections are scarce, so a request
borrows one only while it is being worked on.
"""

import time
from collections.abc import Iterable
from contextlib import nullcontext
from datetime import timedelta
from queue import LifoQueue
from threading import Semaphore
from typing import Any
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

from django.db import DEFAULT_DB_ALIAS, connections
from django.utils import timezone

from podium.receipt import RECEIVED_AT

# A client that sends or takes nothing for this long loses its thread.
STALLED_SECONDS = 120
# More would only take turns at the interpreter, and slow down the thread that holds a competition's lock.
READS_AT_ONCE = 4
# A connection that has just served is not checked again, which saves a busy site a query for each request.
TRUSTED_SECONDS = 0.1


class Loan:
    def __init__(self, free: LifoQueue[Any]) -> None:
        self._free = free
        self._connection: Any = None

    def take(self) -> None:
        if self._connection is None:
            connections.close_all()  # Any that this thread opened for itself between two loans.
            connection, idle_since = self._free.get()
            connection.health_check_enabled = time.monotonic() - idle_since > TRUSTED_SECONDS
            self._connection = connections[DEFAULT_DB_ALIAS] = connection

    def give_back(self) -> None:
        if self._connection is not None and not self._connection.in_atomic_block:
            del connections[DEFAULT_DB_ALIAS]
            self._free.put((self._connection, time.monotonic()))
            self._connection = None


class AwaitedBody:
    """A request's body, which hands the connection back from its first read until its last.

    It also notes when the last byte arrived, less the time for which a busy server kept the sender waiting.
    """

    def __init__(self, environ: WSGIEnvironment, length: int, loan: Loan) -> None:
        self._stream: InputStream = environ["wsgi.input"]
        self._environ, self._left, self._loan = environ, length, loan
        self._begun_at = timezone.now()
        self._first_read: float | None = None

    def read(self, size: int) -> bytes:
        self._loan.give_back()
        self._first_read = self._first_read or time.monotonic()
        chunk = b""
        try:
            chunk = self._stream.read(size)
        finally:
            self._left -= len(chunk)
            if not self._left or not chunk:
                sending = timedelta(seconds=time.monotonic() - self._first_read)
                self._environ.setdefault(RECEIVED_AT, self._begun_at + sending)
                self._loan.take()
        return chunk

    def readline(self, size: int) -> bytes:
        return self._stream.readline(size)


class ConnectionLender:
    def __init__(self, application: WSGIApplication, size: int) -> None:
        self._application = application
        self._free: LifoQueue[Any] = LifoQueue()
        # Reads never get the last connection, so that an upload does not wait behind a hall's polls.
        self._reading = Semaphore(max(1, min(READS_AT_ONCE, size - 1)))
        for _ in range(size):
            connection = connections.create_connection(DEFAULT_DB_ALIAS)  # It connects at its first query.
            connection.inc_thread_sharing()
            self._free.put((connection, 0))

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        loan = Loan(self._free)
        if client := environ.get("gunicorn.socket"):
            client.settimeout(STALLED_SECONDS)
        if (length := environ.get("CONTENT_LENGTH", "")).isdecimal():
            environ["wsgi.input"] = AwaitedBody(environ, int(length), loan)
        # One with a body may stall, and must not keep its turn meanwhile.
        is_read = environ.get("REQUEST_METHOD") in ("GET", "HEAD") and not length
        with self._reading if is_read else nullcontext():
            loan.take()
            try:
                return self._application(environ, start_response)
            finally:
                loan.give_back()
