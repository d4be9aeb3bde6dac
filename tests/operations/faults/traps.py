"""Files of certain values make a real worker misbehave in the middle of scoring them."""

import os
import signal
import time
from pathlib import Path

from django.apps import AppConfig
from django.conf import settings

import scoring

KILLS, HANGS, STALLS_ONCE, SLOW_TO_RESCORE = 101, 102, 103, 104
TRAPPED = {"DJANGO_SETTINGS_MODULE": "tests.operations.faults.settings"}


class Traps(AppConfig):
    name = "tests.operations.faults"

    def ready(self):
        score = scoring.Solution.score

        def score_with_traps(solution, path):
            text, stalled = Path(path).read_text(), settings.DATA_DIR / "stalled"
            with (settings.DATA_DIR / "scored").open("a") as tally:
                tally.write(text.splitlines()[-1] + "\n")
            times = (settings.DATA_DIR / "scored").read_text().count(text.splitlines()[-1] + "\n")
            if f",{KILLS}\n" in text:
                os.kill(os.getpid(), signal.SIGKILL)
            if (f",{STALLS_ONCE}\n" in text and times == 1) or (f",{SLOW_TO_RESCORE}\n" in text and times == 2):
                stalled.write_text(str(os.getpid()))
                time.sleep(600)
            if f",{HANGS}\n" in text:
                time.sleep(600)
            return score(solution, path)

        scoring.Solution.score = score_with_traps
