from celery import shared_task

from leaderboard import reveal


@shared_task
def reveal_when_due() -> None:
    reveal.reveal_when_due()
