from celery import shared_task

from leaderboard import reveal
from leaderboard.analysis import schedule, work


@shared_task
def reveal_when_due() -> None:
    reveal.reveal_when_due()


@shared_task
def analyse(analysis_id: int) -> None:
    work.work_on(analysis_id)


@shared_task
def sweep_analyses() -> None:
    schedule.sweep()
