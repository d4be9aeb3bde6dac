from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from accounts.models import Site
from notifications.inbox import unread_count


def site_chrome(request: HttpRequest) -> dict[str, Any]:
    """What the frame around every page needs. It is lazy, so that fragments pay nothing for it."""
    return {
        "this_site": SimpleLazyObject(Site.current),
        "unread": SimpleLazyObject(lambda: unread_count(request.user) if request.user.is_authenticated else 0),
        "mail_enabled": settings.MAIL_ENABLED,
    }
