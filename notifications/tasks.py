from celery import shared_task

from notifications import mail


@shared_task
def send_mail() -> None:
    mail.send_due()


@shared_task
def resend_mail() -> None:
    mail.resend_due()
