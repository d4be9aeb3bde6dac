from collections.abc import Iterable

from django.db import connection

from accounts.models import User
from notifications.mail import mail_notification
from notifications.models import Notification


def notify(user_ids: Iterable[int], text: str, link: str) -> None:
    readers = list(user_ids)
    Notification.objects.bulk_create(Notification(user_id=reader, text=text, link=link) for reader in readers)
    mail_notification(readers, text, link)


def unread_count(user: User) -> int:
    with connection.cursor() as cursor:  # Every page asks, and through the ORM it takes ten times as long.
        cursor.execute(
            "SELECT COUNT(*) FROM notifications_notification WHERE user_id = %s AND read = %s", [user.pk, False]
        )
        return cursor.fetchone()[0]


def mark_read(user: User) -> None:
    user.notifications.filter(read=False).update(read=True)
