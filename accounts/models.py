from django.contrib.auth.models import AbstractUser
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.hot_queries import first_record

# A name that began with "@" or "." could pass for another, or for a step in an address.
NAME_VALIDATORS = [
    RegexValidator(r"\A\w[\w.@+-]*\Z", "Use letters, digits and @ . + - _, and start with a letter or a digit.")
]


class User(AbstractUser):
    username = models.CharField("user name", max_length=150, unique=True, validators=NAME_VALIDATORS)
    is_organizer = models.BooleanField("may create competitions", default=False)
    simulated = models.BooleanField(default=False)
    # When they took their present name. Rosters trust only names that are older than their entries.
    named_at = models.DateTimeField(default=timezone.now)
    wants_mail = models.BooleanField("send my notifications by e-mail too", default=True)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="user_name_in_any_case")]

    @property
    def may_organize(self) -> bool:
        return self.is_organizer or self.is_superuser


class Token(models.Model):
    class Scope(models.TextChoices):
        FULL = "full", "Everything that I can do"
        SUBMIT = "submit", "Only download data, submit and read scores"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.FULL)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)


class Picture(models.Model):
    content = models.BinaryField()
    content_type = models.CharField(max_length=20)


class Site(models.Model):
    """The one row of settings that belong to the whole site."""

    name = models.CharField("site name", max_length=40, default="Podium")
    open_signup = models.BooleanField("anyone may sign up", default=True)
    provider_signup = models.BooleanField("people from the identity provider may sign up", default=False)
    logo = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    setup_digest = models.CharField(max_length=64, blank=True)
    demo_seeded = models.BooleanField(default=False)

    @classmethod
    def current(cls) -> "Site":
        return first_record(cls, "SELECT * FROM accounts_site WHERE id = 1") or cls(pk=1)

    @classmethod
    def change(cls, **values: object) -> None:
        cls.objects.update_or_create(pk=1, defaults=values)
