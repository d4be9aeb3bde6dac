import faulthandler
import logging
import os
import signal
import time
import warnings

from celery import Celery, Task, signals
from celery.exceptions import SecurityWarning
from celery.worker import state as worker_state
from django.conf import settings
from django.db import close_old_connections

from notifications.dispatch import SCORING_QUEUE

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "podium.settings")
# Celery warns root, for fear of pickled messages. Ours are JSON.
warnings.filterwarnings("ignore", category=SecurityWarning)

logger = logging.getLogger(__name__)

app = Celery("podium")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@signals.setup_logging.connect
def keep_the_sites_logging(**_: object) -> None:
    """Celery sets up no logging of its own once this signal has a receiver."""


@signals.worker_ready.connect
def stop_promptly(**_: object) -> None:
    """Left to Celery, an idle worker takes seconds to notice a request to stop."""

    def stop(*_: object) -> None:
        worker_state.should_stop = os.EX_OK
        if not worker_state.reserved_requests:
            os._exit(os.EX_OK)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)


@signals.task_prerun.connect
def before_task(task: Task, **_: object) -> None:
    close_old_connections()
    task.request.started = time.monotonic()
    if (task.request.delivery_info or {}).get("routing_key") == SCORING_QUEUE:
        # This ends a worker that hangs even inside compiled code; its supervisor starts another.
        faulthandler.dump_traceback_later(settings.SCORING_SECONDS, exit=True, file=2)


@signals.task_postrun.connect
def after_task(task: Task, args: tuple[object, ...], state: str, **_: object) -> None:
    faulthandler.cancel_dump_traceback_later()
    facts = {
        "task": task.name,
        "ids": [argument for argument in args if isinstance(argument, int)],
        "state": state,
        "ms": round(1000 * (time.monotonic() - task.request.started)),
    }
    logger.info("task", extra={"facts": facts})
