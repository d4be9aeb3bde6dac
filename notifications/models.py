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
