import secrets

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from accounts.models import Site, User
from accounts.refusals import Refusal, forbidden, invalid, not_found
from accounts.tokens import digest
from accounts.validation import save_unique, storable

Person = User | AnonymousUser


def signed_in(person: Person) -> User:
    if not isinstance(person, User):
        raise Refusal("not_signed_in", "Sign in first.", 401)
    return person


def require_admin(person: Person) -> User:
    user = signed_in(person)
    if not user.is_superuser:
        raise forbidden("Only a site admin can do this.")
    return user


def require_organizer_rights(person: Person) -> User:
    user = signed_in(person)
    if not user.may_organize:
        raise forbidden("Ask a site admin for the right to organize competitions.")
    return user


def user_named(name: str) -> User:
    name = storable(name)
    user = User.objects.filter(username__iexact=name.strip().removeprefix("@"), is_active=True).first()
    if user is None:
        raise invalid("username", f"Nobody here is called “{name}”. They need to sign up first.")
    return user


def create_user(name: str, password: str | None = None, *, organizer: bool = False, admin: bool = False) -> User:
    user = User(username=name, is_organizer=organizer, is_superuser=admin)
    user.set_password(password)
    save_unique(user, "username", f"The name “{name}” is taken.")
    return user


def update_account(user: User, *, username: str | None = None, wants_mail: bool | None = None) -> None:
    """The user's instance changes only if the change is accepted."""
    changed = User.objects.get(pk=user.pk)
    if username is not None and username != user.username:
        changed.username, changed.named_at = username, timezone.now()
    if wants_mail is not None:
        changed.wants_mail = wants_mail
    save_unique(changed, "username", f"The name “{username}” is taken.")
    user.refresh_from_db()


def set_rights(admin: Person, user: User, *, organizer: bool, is_admin: bool) -> None:
    if require_admin(admin) == user and not is_admin:
        raise Refusal("last_admin", "Another admin has to take your own admin rights away.")
    User.objects.filter(pk=user.pk).update(is_organizer=organizer, is_superuser=is_admin)


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def new_setup_secret() -> str | None:
    """The secret of the link that creates the first admin, or None if there is one. It replaces any earlier link."""
    if has_admin():
        return None
    secret = secrets.token_urlsafe(24)
    Site.change(setup_digest=digest(secret))
    return secret


def check_setup_secret(secret: str) -> None:
    if has_admin() or not Site.objects.filter(setup_digest=digest(secret)).exists():
        raise not_found()


@transaction.atomic
def create_first_admin(secret: str, name: str, password: str) -> User:
    if has_admin() or not Site.objects.filter(setup_digest=digest(secret)).update(setup_digest=""):
        raise not_found()
    return create_user(name, password, admin=True)
