"""Messages to the workers. They are hints: the database holds the work, and a sweep re-sends what is lost."""

import logging

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)

SCORING_QUEUE = "scoring"
SLOW_QUEUE = "slow"
QUEUES = (SCORING_QUEUE, SLOW_QUEUE)


def dispatch(task: str, *args: object, queue: str = SLOW_QUEUE) -> None:
    """Send a task by name once the transaction commits. A broker that is down fails no request."""

    def send() -> None:
        try:
            current_app.signature(task, args=args).apply_async(queue=queue, retry=False)
        except Exception as error:
            logger.warning("Could not queue %s: %s", task, error)

    transaction.on_commit(send)
