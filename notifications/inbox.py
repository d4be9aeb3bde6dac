from collections.abc import Iterable

from accounts.models import User
from notifications.models import Notification


def notify(user_ids: Iterable[int], text: str, link: str) -> None:
    Notification.objects.bulk_create(Notification(user_id=user_id, text=text, link=link) for user_id in user_ids)


def unread_count(user: User) -> int:
    return user.notifications.filter(read=False).count()


def mark_read(user: User) -> None:
    user.notifications.filter(read=False).update(read=True)
