"""The outbox. Requests only write to it; a worker talks to the mail server."""

import logging
import smtplib
from collections.abc import Iterable
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator

from accounts.models import Site
from notifications.dispatch import dispatch
from notifications.models import Mail

logger = logging.getLogger(__name__)

BATCH = 100
# The waits double from a minute, so a mail is tried for about four hours.
MAX_ATTEMPTS = 9


def post(addresses: Iterable[str], subject: str, body: str) -> None:
    one_line = Truncator(" ".join(subject.split())).chars(150)
    if Mail.objects.bulk_create(Mail(address=address, subject=one_line, body=body) for address in addresses):
        dispatch("notifications.tasks.send_mail")


def mail_notification(user_ids: Iterable[int], text: str, link: str) -> None:
    """To those who have a verified address and have not opted out."""
    if not settings.MAIL_ENABLED:
        return
    wanted = EmailAddress.objects.filter(user__in=user_ids, primary=True, verified=True, user__wants_mail=True)
    opt_out = f"To stop these mails, go to {settings.PODIUM_URL}{reverse('account')}"
    body = f"{text}\n\n{settings.PODIUM_URL}{link}\n\n-- \n{opt_out}\n"
    post(wanted.values_list("email", flat=True), f"[{Site.current().name}] {text}", body)


def resend_due() -> None:
    if Mail.objects.filter(due_at__lte=timezone.now()).exists():
        dispatch("notifications.tasks.send_mail")


def send_due() -> None:
    batch = list(Mail.objects.filter(due_at__lte=timezone.now()).order_by("id")[:BATCH])
    claimed = [mail for mail in batch if _claim(mail)]
    if not claimed:
        return
    try:
        with get_connection() as server:
            for mail in claimed:
                try:
                    EmailMessage(mail.subject, mail.body, to=[mail.address], connection=server).send()
                except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError) as error:
                    logger.warning("Mail %s was refused: %s", mail.pk, type(error).__name__)
                else:
                    Mail.objects.filter(pk=mail.pk).delete()
    except OSError as error:
        logger.warning("The mail server cannot be reached: %s", error)
    Mail.objects.filter(pk__in=[mail.pk for mail in claimed], attempts__gte=MAX_ATTEMPTS).delete()
    resend_due()


def _claim(mail: Mail) -> bool:
    """Put off its next try. Of two workers, only one succeeds."""
    later = timezone.now() + timedelta(minutes=2**mail.attempts)
    return bool(
        Mail.objects.filter(pk=mail.pk, attempts=mail.attempts).update(attempts=mail.attempts + 1, due_at=later)
    )
