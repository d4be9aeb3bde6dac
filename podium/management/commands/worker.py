import gc
import os
import socket
import sys
from typing import Any

import pyarrow
from django.core.management import BaseCommand, CommandParser

from notifications.dispatch import QUEUES, SLOW_QUEUE
from podium.celery import app
from podium.operations.cleanup import keep_temporary_files_clean


class Command(BaseCommand):
    help = "Run one Celery worker, which does one task at a time. Start more of them to do more at once."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=QUEUES)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        keep_temporary_files_clean()
        pyarrow.enable_signal_handlers(False)  # Or a request to stop would fail the file that is being read.
        if queue == SLOW_QUEUE:
            os.nice(10)  # On a busy machine, pages and scores come first.
        worker = app.Worker(
            hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
            queues=[queue],
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        gc.freeze()  # A full collection would otherwise pause a task, perhaps while it holds a lock.
        worker.start()
        sys.exit(worker.exitcode)
