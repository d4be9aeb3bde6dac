from django.core.validators import MaxLengthValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from competitions.models import Competition

MAX_TITLE = 150
MAX_POST = 20_000
MAX_ANNOUNCEMENT = 5_000


class Post(models.Model):
    """A topic or, if it has a `topic`, a reply to one."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="posts")
    topic = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="replies")
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    body = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_POST)])
    # Title and body as searches compare them. SQLite folds the case of ASCII letters only.
    search_text = models.TextField(blank=True)
    vote_count = models.PositiveIntegerField(default=0)
    hidden_for = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)

    # For topics alone. A deleted one stays, without text or author, while it has replies.
    title = models.CharField(max_length=MAX_TITLE, blank=True)
    pinned = models.BooleanField(default=False)
    locked = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)
    reply_count = models.PositiveIntegerField(default=0)
    active_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["competition", "topic", "-pinned", "-active_at"], name="topics_by_activity")]

    def get_absolute_url(self) -> str:
        return reverse("post", args=[self.competition.slug, self.pk])

    @property
    def thread(self) -> "Post":
        return self.topic or self


class Vote(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, related_name="votes")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "user"], name="one_vote_each")]


class Announcement(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="announcements")
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    title = models.CharField(max_length=MAX_TITLE)
    body = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_ANNOUNCEMENT)])
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return f"{reverse('announcements', args=[self.competition.slug])}#announcement-{self.pk}"

    @property
    def version(self) -> str:
        """What a reader dismisses, so that a correction shows again."""
        return f"{self.pk}.{self.revision}"
