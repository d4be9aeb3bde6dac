import hashlib
import secrets
from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from accounts.models import Token, User
from accounts.refusals import Refusal, invalid, not_found
from accounts.validation import check

MAX_TOKENS = 50


def digest(secret: str) -> str:
    # These secrets are long and random, so a fast hash is as safe as a slow one.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_token(
    user: User, name: str, scope: str = Token.Scope.FULL, expires_at: datetime | None = None
) -> tuple[Token, str]:
    """Return the token and its secret, which is not stored."""
    if expires_at and expires_at <= timezone.now():
        raise invalid("expires_at", "The expiry must lie in the future.")
    if user.tokens.count() >= MAX_TOKENS:
        raise Refusal("too_many_tokens", f"You have {MAX_TOKENS} tokens. Revoke one first.")
    secret = f"podium_{secrets.token_hex(24)}"
    token = Token(user=user, name=name, digest=digest(secret), scope=scope, expires_at=expires_at)
    check(token)
    token.save()
    return token, secret


def find_token(secret: str) -> Token | None:
    live = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    return Token.objects.select_related("user").filter(live, digest=digest(secret), user__is_active=True).first()


def revoke_token(user: User, token_id: int) -> None:
    if not user.tokens.filter(pk=token_id).delete()[0]:
        raise not_found()
