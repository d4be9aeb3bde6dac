from celery import shared_task

from submissions import grading, queue, rescoring


@shared_task
def grade(submission_id: int) -> None:
    grading.grade(submission_id)


@shared_task
def rescore(rescore_id: int) -> None:
    rescoring.work_on(rescore_id)


@shared_task
def sweep() -> None:
    queue.resend_lost()
