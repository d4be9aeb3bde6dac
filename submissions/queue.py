"""Sending work to the workers, and sending it again when it is lost."""

from notifications.dispatch import SCORING_QUEUE, SLOW_QUEUE, dispatch
from submissions.leases import release_overdue
from submissions.models import Rescore, Submission


def send_to_grade(submission_id: int) -> None:
    dispatch("submissions.tasks.grade", submission_id, queue=SCORING_QUEUE)


def send_to_rescore(rescore_id: int) -> None:
    dispatch("submissions.tasks.rescore", rescore_id)


def resend_lost() -> None:
    for submission_id in release_overdue(Submission, SCORING_QUEUE):
        send_to_grade(submission_id)
    for rescore_id in release_overdue(Rescore, SLOW_QUEUE):
        send_to_rescore(rescore_id)
