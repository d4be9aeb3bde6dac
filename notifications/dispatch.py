"""Messages to the workers. They are hints: the database holds the work, and a sweep re-sends what is lost."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor, wait

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)

SCORING_QUEUE = "scoring"
SLOW_QUEUE = "slow"
QUEUES = (SCORING_QUEUE, SLOW_QUEUE)

# A request waits only this long for its message to leave, so a broker that hangs holds nobody up.
PATIENCE_SECONDS = 0.05
STALE_SECONDS = 5
_senders = ThreadPoolExecutor(2, thread_name_prefix="dispatch")


def dispatch(task: str, *args: object, queue: str = SLOW_QUEUE) -> None:
    """Send a task by name once the transaction commits. A broker that is down fails no request."""

    def send(stale_at: float) -> None:
        try:
            if time.monotonic() > stale_at:
                raise TimeoutError("the broker is not keeping up")
            current_app.signature(task, args=args).apply_async(queue=queue, retry=False)
        except Exception as error:
            logger.warning("Could not queue %s: %s", task, error)

    transaction.on_commit(lambda: wait([_senders.submit(send, time.monotonic() + STALE_SECONDS)], PATIENCE_SECONDS))


def queue_length(queue: str) -> int | None:
    """How many messages wait at the broker; None if it cannot be reached."""
    try:
        with current_app.connection_for_write() as broker:
            return broker.default_channel.queue_declare(queue).message_count
    except Exception as error:
        logger.warning("Could not reach the broker: %s", error)
        return None
