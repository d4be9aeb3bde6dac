from collections.abc import Iterable

from accounts.hot_queries import first_value
from accounts.models import User
from notifications.mail import mail_notification
from notifications.models import Notification


def notify(user_ids: Iterable[int], text: str, link: str) -> None:
    readers = list(user_ids)
    Notification.objects.bulk_create(Notification(user_id=reader, text=text, link=link) for reader in readers)
    mail_notification(readers, text, link)


def unread_count(user: User) -> int:
    return first_value(
        "SELECT COUNT(*) FROM notifications_notification WHERE user_id = %s AND read = %s", user.pk, False
    )


def mark_read(user: User) -> None:
    user.notifications.filter(read=False).update(read=True)
