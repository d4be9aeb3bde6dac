"""When the analysis runs. The database says what is due; a message only hurries it along."""

from collections.abc import Collection

from django.dispatch import receiver
from django.utils import timezone

from competitions.locking import locked
from competitions.models import Competition
from competitions.signals import results_changed
from leaderboard.analysis import field
from leaderboard.analysis.models import Analysis
from notifications.dispatch import dispatch
from submissions.leases import RESEND_AFTER, release_overdue, waiting


def send(analysis_id: int) -> None:
    dispatch("leaderboard.tasks.analyse", analysis_id)


@receiver(results_changed)
def note_change(competition: Competition, team_ids: Collection[int] | None, **_: object) -> None:
    """Runs after the standings' receiver, in the transaction of the change, and reads no file."""
    analysis, _created = Analysis.objects.get_or_create(competition=competition)
    row = Analysis.objects.filter(pk=analysis.pk)
    if _picks_may_differ(competition, analysis, team_ids):
        row.update(changes=analysis.changes + 1, current=False)
    elif analysis.current and competition.revealed_at:
        return
    if analysis.due_at is None:
        row.update(**waiting())
        # In a burst of scores the sweep sends it instead, so that the analysis takes few turns from the scoring.
        if competition.has_ended or not analysis.finished_at or analysis.finished_at < timezone.now() - RESEND_AFTER:
            send(analysis.pk)


def ask_for_everything(competition: Competition, analysis: Analysis) -> None:
    """Someone is waiting. Asking again while the work is under way writes nothing."""
    if analysis.due_at is None or not (analysis.wanted or competition.has_ended):
        with locked(competition):
            row = Analysis.objects.filter(pk=analysis.pk)
            row.update(wanted=True)
            if row.filter(claim=None).update(**waiting()):
                send(analysis.pk)


def sweep() -> None:
    """Re-send what was lost, and start on competitions that the clock has closed."""
    closed = Analysis.objects.filter(
        current=False, due_at=None, competition__ends_at__lte=timezone.now(), competition__launched_at__isnull=False
    )
    for analysis_id in closed.values_list("pk", flat=True):
        if Analysis.objects.filter(pk=analysis_id, due_at=None).update(**waiting()):
            send(analysis_id)
    for analysis_id in release_overdue(Analysis):
        send(analysis_id)


def _picks_may_differ(competition: Competition, analysis: Analysis, team_ids: Collection[int] | None) -> bool:
    if team_ids is not None and not team_ids:
        return False
    if team_ids is None or not (analysis.current and competition.has_ended):
        return True
    # A late submission announces its team too, and must not blank the final board's intervals.
    stored = dict(analysis.estimates.filter(team__in=team_ids).values_list("team", "basis"))
    return stored != {contender.team_id: contender.basis for contender in field.contenders(competition, team_ids)}
