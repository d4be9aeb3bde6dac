from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from competitions.models import Competition, SolutionVersion, Team


class Job(models.Model):
    """A row that is its own entry in the queue. See `leases`."""

    # While there is work to do: when its message or its worker's lease counts as lost.
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    claim = models.UUIDField(null=True, blank=True)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True


class Kind(models.TextChoices):
    ENTRY = "entry"
    LATE = "late"
    TEST = "test"
    BENCHMARK = "benchmark"


class Status(models.TextChoices):
    PENDING = "pending"
    SCORED = "scored"
    FAILED = "failed"


class Submission(Job):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="submissions")
    # Tests and benchmarks have no team.
    team = models.ForeignKey(Team, models.CASCADE, null=True, blank=True, related_name="submissions")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.ENTRY)
    received_at = models.DateTimeField()
    description = models.CharField(max_length=500, blank=True)
    cv_score = models.FloatField("cross-validation score", null=True, blank=True)

    file_name = models.CharField(max_length=255)
    key = models.CharField(max_length=200)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    duplicate_of = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    idempotency_key = models.CharField(max_length=200, blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    # Its result under the solution in force.
    result = models.OneToOneField("Result", models.SET_NULL, null=True, blank=True, related_name="+")
    first_scored_at = models.DateTimeField(null=True, blank=True)
    picked = models.BooleanField(default=False)
    uses_grant = models.BooleanField(default=False)
    invalidated_for = models.CharField(max_length=500, blank=True)
    waived = models.BooleanField(default=False)

    class Meta:
        ordering = ["-received_at", "-id"]
        indexes = [
            models.Index(fields=["competition", "kind"], name="submissions_by_kind"),
            models.Index(fields=["competition", "-received_at", "-id"], name="latest_submissions"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["competition", "user", "idempotency_key"],
                condition=~Q(idempotency_key=""),
                name="one_submission_per_key",
            )
        ]


class Result(models.Model):
    """What one version of the solution made of one submission."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="results")
    solution = models.ForeignKey(SolutionVersion, models.CASCADE, related_name="results")
    public = models.FloatField(null=True)
    private = models.FloatField(null=True)
    # On a guarded board: the standard error of the public score, and whether the team may see that score.
    standard_error = models.FloatField(default=0)
    released = models.BooleanField(default=False)
    notes = models.JSONField(default=list)
    # For the team: why there is no public score.
    error = models.TextField(blank=True)
    error_code = models.CharField(max_length=40, blank=True)
    # For judges and organizers: a score is missing through our fault.
    fault = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["solution", "submission"], name="one_result_each")]


class Rescore(Job):
    """A solution version that takes over once every submission has a result under it."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="rescore")
    solution = models.ForeignKey(SolutionVersion, models.CASCADE, related_name="+")


class Arrival(models.Model):
    """An upload that has arrived in full and is being stored. The reveal waits for it."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="arrivals")
    received_at = models.DateTimeField(default=timezone.now)
    # When the process that stores it counts as dead.
    due_at = models.DateTimeField(default=timezone.now)
