from django.db import models

from competitions.models import Competition, SolutionVersion, Team
from submissions.models import Job


class Analysis(Job):
    """The state of a competition's analysis, and its entry in the queue."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="analysis")
    # Counts the changes to the final picks, so that work begun before one is not stored after it.
    changes = models.BigIntegerField(default=0)
    # Whether the estimates and the summary belong to the private board as it stands.
    current = models.BooleanField(default=False)
    # A judge is waiting for what is otherwise put off until the close.
    wanted = models.BooleanField(default=False)
    finished_at = models.DateTimeField(null=True)
    summary = models.JSONField(default=dict)
    # From public rows alone, and rounded.
    noise = models.FloatField(null=True)


class Part(models.TextChoices):
    PUBLIC = "public"
    PRIVATE = "private"
    SKETCH = "sketch"


class Extract(models.Model):
    """What is kept of a file under one version of the solution: a split's statistics, or its sketch."""

    solution = models.ForeignKey(SolutionVersion, models.CASCADE, related_name="extracts", db_index=False)
    part = models.CharField(max_length=7, choices=Part)
    sha256 = models.CharField(max_length=64)
    # Empty if it could not be made.
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["solution", "part", "sha256"], name="one_extract_each")]


class Estimate(models.Model):
    """How sure a team's private rank is. The figures are null for a team without statistics."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="estimates", db_index=False)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    rank = models.PositiveIntegerField()
    # Names the solution and the picks that it was worked out from.
    basis = models.TextField()
    score_low = models.FloatField(null=True)
    score_high = models.FloatField(null=True)
    rank_low = models.PositiveIntegerField(null=True)
    rank_high = models.PositiveIntegerField(null=True)
    chance_of_first = models.FloatField(null=True)
    close_to = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["analysis", "rank"], name="one_estimate_a_rank")]
