from django.db import models
from django.utils import timezone

from accounts.models import User


class Notification(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="notifications")
    text = models.TextField()
    link = models.CharField(max_length=300)
    created_at = models.DateTimeField(default=timezone.now)
    read = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["user", "read"], name="unread_notifications")]


class Mail(models.Model):
    """A mail that has not reached the mail server yet."""

    address = models.EmailField()
    subject = models.CharField(max_length=200)
    body = models.TextField()
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
