"""Django's database sessions and allauth's sign-in, with quicker look-ups: they were a fifth of a poll's cost."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.db import connection
from django.utils import timezone

from accounts.hot_queries import first_record, first_value
from accounts.models import User


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        sql = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"
        data = first_value(sql, self.session_key, now)
        return self.decode(data) if data else super().load()


class Backend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        return first_record(User, "SELECT * FROM accounts_user WHERE id = %s AND is_active", user_id)
