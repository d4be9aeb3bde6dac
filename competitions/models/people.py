from django.db import models
from django.utils import timezone

from accounts.models import User
from competitions.models.competition import Competition, new_code


class Role(models.Model):
    class Kind(models.TextChoices):
        ORGANIZER = "organizer"
        JUDGE = "judge"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="roles")
    user = models.ForeignKey(User, models.CASCADE, related_name="roles")
    kind = models.CharField(max_length=10, choices=Kind)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["competition", "user"], name="one_role_each")]


class Team(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="teams")
    name = models.CharField("team name", max_length=60)
    # The name as people compare it. SQLite folds the case of ASCII letters only.
    name_key = models.TextField(blank=True)
    captain = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    invite_code = models.CharField(max_length=20, default=new_code)
    looking = models.BooleanField("looking for teammates", default=False)
    pitch = models.CharField("what you bring or look for", max_length=200, blank=True)
    extra_submissions = models.PositiveIntegerField(default=0)
    disqualified_at = models.DateTimeField(null=True, blank=True)
    disqualified_for = models.CharField(max_length=500, blank=True)
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["competition", "name_key"], name="one_team_per_name")]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="memberships")
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    accepted_rules_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["competition", "user"], name="one_team_each")]


class Invitation(models.Model):
    """A captain's offer to take in a person together with the team that they lead."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="invitations")
    invitee = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "invitee"], name="one_invitation_each")]


class Admission(models.Model):
    """What an organizer has yet to decide, or has decided, against one person's entry."""

    class Status(models.TextChoices):
        REQUESTED = "requested"
        DECLINED = "declined"
        REMOVED = "removed"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="admissions")
    user = models.ForeignKey(User, models.CASCADE, related_name="admissions")
    status = models.CharField(max_length=10, choices=Status)
    team_name = models.CharField(max_length=60, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["competition", "user"], name="one_admission_each")]


class RosterEntry(models.Model):
    """A user name, or "@" and an e-mail domain, in lower case."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="roster")
    name = models.CharField(max_length=254, db_index=True)
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["competition", "name"], name="one_roster_entry_each")]


class AuditEntry(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="audit_entries")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=40)
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
