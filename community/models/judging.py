from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from accounts.models import User
from community.models.succession import follow_merge
from community.models.writeups import Writeup
from competitions.models import Competition, Team


class Criterion(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="criteria")
    title = models.CharField(max_length=80)
    description = models.CharField(max_length=500, blank=True)
    max_points = models.PositiveIntegerField(validators=[MinValueValidator(1), MaxValueValidator(1000)])

    class Meta:
        ordering = ["id"]


class Scorecard(models.Model):
    """One judge's marks for one write-up."""

    writeup = models.ForeignKey(Writeup, models.CASCADE, related_name="scorecards")
    judge = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=2000, blank=True)
    writeup_revision = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["writeup", "judge"], name="one_scorecard_each")]


class Mark(models.Model):
    scorecard = models.ForeignKey(Scorecard, models.CASCADE, related_name="marks")
    criterion = models.ForeignKey(Criterion, models.CASCADE, related_name="marks")
    points = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scorecard", "criterion"], name="one_mark_each")]


class Disclosure(models.Model):
    """This organizer has asked for the others' totals for this write-up, and so can no longer mark it."""

    writeup = models.ForeignKey(Writeup, models.CASCADE, related_name="disclosures")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["writeup", "user"], name="one_disclosure_each")]


class Award(models.Model):
    team = models.ForeignKey(Team, follow_merge, related_name="awards")
    title = models.CharField(max_length=80)
    citation = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
