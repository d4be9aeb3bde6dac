"""What judges and organizers decide about teams and submissions. Each ruling is logged."""

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.utils import timezone

from accounts.refusals import Refusal, invalid
from competitions.audit import log, required_reason
from competitions.locking import locked
from competitions.models import Competition
from competitions.signals import announce_results
from competitions.teams import notify_team, team_of
from competitions.timeline import require_unrevealed
from competitions.viewer import Viewer
from submissions.leases import waiting
from submissions.models import Kind, Status, Submission
from submissions.queue import send_to_grade
from submissions.visibility import submission_for

MAX_GRANT = 10_000


def unsettled(competition: Competition) -> QuerySet[Submission]:
    """On-time submissions that are pending or lack a score through our fault. They hold the reveal."""
    lacking = Q(due_at__isnull=False) | Q(result__fault__gt="")
    return competition.submissions.filter(lacking, kind=Kind.ENTRY, waived=False, invalidated_for="")


def retry(viewer: Viewer, submission_id: int) -> None:
    viewer.require_staff()
    with locked(viewer.competition):
        submission = submission_for(viewer, submission_id)
        if submission.kind == Kind.ENTRY and not unsettled(viewer.competition).filter(pk=submission.pk).exists():
            require_unrevealed(viewer.competition, "on-time scores")
        if submission.status == Status.SCORED and not (submission.result and submission.result.fault):
            raise Refusal("already_scored", "This submission has both of its scores.")
        _queue_again(Submission.objects.filter(pk=submission.pk))
        send_to_grade(submission.pk)
        log(viewer, "retry", f"Retried submission {submission.pk}.")


def retry_all(viewer: Viewer) -> int:
    """Retry all that hold up the reveal through our fault, as after a custom metric is mended. Returns how many."""
    viewer.require_staff()
    with locked(viewer.competition):
        # The sweep sends their messages, a batch at a time.
        if count := _queue_again(unsettled(viewer.competition).filter(due_at=None)):
            log(viewer, "retry", f"Retried all submissions that lacked a score through our fault: {count:,}.")
    return count


def waive(viewer: Viewer, submission_id: int) -> None:
    """Let the reveal go ahead without this submission's missing score."""
    viewer.require_staff()
    with locked(viewer.competition):
        submission = submission_for(viewer, submission_id)
        if not unsettled(viewer.competition).filter(pk=submission.pk).exists():
            raise Refusal("already_settled", "This submission does not hold up the reveal.")
        status = Status.FAILED if submission.status == Status.PENDING else submission.status
        if submission.status == Status.PENDING:
            outcome = {"error": "A judge waived this submission before it was scored.", "error_code": "waived"}
            result, _ = submission.results.update_or_create(
                solution_id=viewer.competition.solution_id, defaults={**outcome, "fault": "Waived while pending."}
            )
            _update(submission, result=result)
        _update(submission, waived=True, status=status, due_at=None, claim=None)
        log(viewer, "waive", f"Waived submission {submission.pk} of “{submission.team}”.")


def invalidate(viewer: Viewer, submission_id: int, reason: str) -> None:
    """Take a submission or a benchmark off the boards."""
    _set_validity(viewer, submission_id, required_reason(reason))


def restore(viewer: Viewer, submission_id: int) -> None:
    _set_validity(viewer, submission_id, "")


def disqualify(viewer: Viewer, team_id: int, reason: str) -> None:
    _set_standing(viewer, team_id, required_reason(reason), disqualified=True)


def reinstate(viewer: Viewer, team_id: int, reason: str) -> None:
    _set_standing(viewer, team_id, required_reason(reason), disqualified=False)


def grant_submissions(viewer: Viewer, team_id: int, count: int) -> None:
    viewer.require_organizer()
    if not 1 <= count <= MAX_GRANT:
        raise invalid("count", f"Grant between 1 and {MAX_GRANT:,} submissions.")
    with locked(viewer.competition):
        team = team_of(viewer.competition, team_id)
        team.extra_submissions += count
        team.save(update_fields=["extra_submissions"])
        log(viewer, "grant", f"Granted “{team}” extra submissions: {count}.")
        notify_team(team, f"Your team was granted extra submissions: {count}.")


def _set_validity(viewer: Viewer, submission_id: int, reason: str) -> None:
    viewer.require_staff()
    with locked(viewer.competition):
        submission = submission_for(viewer, submission_id)
        if submission.kind == Kind.ENTRY:
            require_unrevealed(viewer.competition, "single submissions")
        _update(submission, invalidated_for=reason)
        text = f"Submission {submission.pk} was " + (f"invalidated: {reason}" if reason else "restored.")
        log(viewer, "invalidate" if reason else "restore", text)
        announce_results(viewer.competition, [submission.team_id] if submission.team_id else [])
        if submission.team:
            notify_team(submission.team, text)


def _set_standing(viewer: Viewer, team_id: int, reason: str, *, disqualified: bool) -> None:
    viewer.require_staff()
    with locked(viewer.competition):
        team = team_of(viewer.competition, team_id)
        if disqualified == (team.disqualified_at is not None):
            raise Refusal("unchanged", f"“{team}” is {'already' if disqualified else 'not'} disqualified.")
        team.disqualified_at, team.disqualified_for = (timezone.now(), reason) if disqualified else (None, "")
        team.save(update_fields=["disqualified_at", "disqualified_for"])
        text = f"“{team}” was {'disqualified' if disqualified else 'reinstated'}: {reason}"
        log(viewer, "disqualify" if disqualified else "reinstate", text)
        announce_results(viewer.competition, [team.pk])
        notify_team(team, text)


def _queue_again(submissions: QuerySet[Submission]) -> int:
    # One that lacks only its private score stays scored in its team's eyes.
    status = Case(When(status=Status.SCORED, then=F("status")), default=Value(Status.PENDING))
    return submissions.update(status=status, attempts=0, waived=False, **waiting())


def _update(submission: Submission, **values: object) -> None:
    Submission.objects.filter(pk=submission.pk).update(**values)
