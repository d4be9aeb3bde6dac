from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils import timezone

from accounts.models import User
from community.models.succession import follow_merge_aside
from community.models.talk import MAX_TITLE
from competitions.models import Team
from competitions.models.competition import MAX_MARKDOWN


class Writeup(models.Model):
    team = models.ForeignKey(Team, follow_merge_aside, related_name="writeups")
    title = models.CharField(max_length=MAX_TITLE, blank=True)
    body = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_MARKDOWN)])
    links = models.JSONField(default=list, blank=True)
    # A second write-up, left over from a merge. Only the team sees it.
    set_aside = models.BooleanField(default=False)
    hidden_for = models.CharField(max_length=500, blank=True)
    revision = models.PositiveIntegerField(default=0)
    saved_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["team"], condition=models.Q(set_aside=False), name="one_writeup_each")
        ]

    @property
    def version(self) -> str:
        return f"{self.pk}.{self.revision}"


class Attachment(models.Model):
    writeup = models.OneToOneField(Writeup, models.CASCADE, related_name="attachment")
    name = models.CharField(max_length=255)
    key = models.CharField(max_length=200)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
