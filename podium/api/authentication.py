"""Bearer tokens are the API's only credential. It ignores cookies, so it needs no CSRF check."""

from django.http import HttpRequest
from rest_framework.authentication import BaseAuthentication

from accounts.models import Token, User
from accounts.refusals import Refusal
from accounts.tokens import find_token


def token_required() -> Refusal:
    return Refusal("not_signed_in", "Send a token from your account page as “Authorization: Bearer TOKEN”.", 401)


def presented_token(request: HttpRequest) -> Token | None:
    """None when the request has no credential. A wrong one is refused, never taken for a visitor."""
    header = request.META.get("HTTP_AUTHORIZATION")
    if header is None:
        return None
    scheme, _, secret = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not secret:
        raise token_required()
    token = find_token(secret.strip())
    if token is None:
        raise Refusal("invalid_token", "This token is unknown, revoked or expired. Make one on your account page.", 401)
    return token


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: HttpRequest) -> tuple[User, Token] | None:
        token = presented_token(request)
        return None if token is None else (token.user, token)
