"""Files of certain values make a real worker misbehave in the middle of scoring them."""

import os
import signal
import time
from contextlib import contextmanager
from importlib import import_module

from django.apps import AppConfig
from django.conf import settings

KILLS, HANGS, STALLS_ONCE, SLOW_TO_RESCORE, FREEZES_ONCE = range(101, 106)
TRAPPED = {"DJANGO_SETTINGS_MODULE": "tests.operations.faults.settings"}


def spring(path):
    """Note the file's last line in the data folder's `scored`, and then act on its value."""
    line, tally = path.read_text().splitlines()[-1], settings.DATA_DIR / "scored"
    with tally.open("a") as file:
        file.write(f"{line}\n")
    value, times = int(line.split(",")[1]), tally.read_text().splitlines().count(line)
    if value == KILLS:
        os.kill(os.getpid(), signal.SIGKILL)
    if value == HANGS or (value, times) in [(STALLS_ONCE, 1), (SLOW_TO_RESCORE, 2)]:
        (settings.DATA_DIR / "stalled").write_text(str(os.getpid()))
        time.sleep(600)


class Traps(AppConfig):
    name = "tests.operations.faults"

    def ready(self):
        grading = import_module("submissions.grading")
        local_path, record = grading.local_path, grading._record

        @contextmanager
        def trapped_path(key):
            with local_path(key) as path:
                spring(path)
                yield path

        def trapped_record(submission, result):
            record(submission, result)
            if result.public == FREEZES_ONCE and submission.attempts == 1:
                (settings.DATA_DIR / "stalled").write_text(str(os.getpid()))
                os.kill(os.getpid(), signal.SIGSTOP)

        grading.local_path, grading._record = trapped_path, trapped_record
