"""Where Podium's rules meet django-allauth."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from django.conf import settings
from django.http import HttpRequest

from accounts.models import Site
from notifications import mail
from podium.addresses import absolute_url


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return Site.current().open_signup

    def format_email_subject(self, subject: str) -> str:
        return f"[{Site.current().name}] {subject}"

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return _under_our_address(super().get_email_confirmation_url(request, emailconfirmation))

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _under_our_address(super().get_reset_password_from_key_url(key))

    def send_mail(self, template_prefix: str, email: str, values: dict[str, Any]) -> None:
        if settings.MAIL_ENABLED:
            site = {"name": Site.current().name, "domain": settings.PODIUM_URL}
            message = self.render_mail(template_prefix, email, {**values, "email": email, "current_site": site})
            mail.post([email], message.subject, message.body)


def _under_our_address(link: str) -> str:
    """Links in mail never take their host from the request."""
    return absolute_url(context.request, urlsplit(link).path)
