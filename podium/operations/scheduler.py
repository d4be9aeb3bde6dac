import logging
from typing import Any

from celery.beat import ScheduleEntry, Scheduler
from django.db import close_old_connections

from notifications.dispatch import dispatch

logger = logging.getLogger(__name__)


class OwnWorkScheduler(Scheduler):
    """Beat does the brief jobs itself, so they wait behind nothing, never pile up, and need no broker.

    An entry that names a queue is sent to it instead.
    """

    producer = None

    def apply_entry(self, entry: ScheduleEntry, producer: Any = None) -> None:
        try:
            close_old_connections()
            if "queue" in entry.options:
                dispatch(entry.task, queue=entry.options["queue"])
            else:
                self.app.tasks[entry.task].run()
        except Exception:
            logger.exception("The scheduled job %s failed", entry.name)
