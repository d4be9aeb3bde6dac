from django.db import models

from competitions.models import Competition, Team
from submissions.models import Submission


class Board(models.TextChoices):
    PUBLIC = "public"
    PRIVATE = "private"


RANK_ORDER = ("sort_key", "submitted_at", "submission_id")


class Standing(models.Model):
    """A team's place on one board, derived from its submissions. It is replaced, not edited: see `ranking`."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="standings", db_index=False)
    board = models.CharField(max_length=7, choices=Board)
    team = models.ForeignKey(Team, models.CASCADE, related_name="standings", db_index=False)
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    score = models.FloatField()
    sort_key = models.FloatField()
    submitted_at = models.DateTimeField()
    entries = models.PositiveIntegerField()
    # Stored from the reveal on. Until then a rank is a position in RANK_ORDER.
    final_rank = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "board"], name="one_standing_each")]
        indexes = [
            models.Index(fields=["competition", "board", "sort_key", "submitted_at", "submission"], name="rank_order"),
            models.Index(fields=["competition", "board", "id"], name="newest_standings"),
        ]
