from django.contrib.auth.hashers import Argon2PasswordHasher
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from accounts.models import User


class Hasher(Argon2PasswordHasher):
    """Argon2id as OWASP recommends it. Django's 100 MiB a hash would swamp a laptop when a hall signs up."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


def password_link(user: User) -> str:
    """The path at which the user sets a password. It stops working once used."""
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set_password", args=[user_id, default_token_generator.make_token(user)])
