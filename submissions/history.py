"""Submissions as a viewer may see them. Pages, the API and exports all render these."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from accounts.validation import check
from competitions.viewer import Viewer
from submissions import visibility
from submissions.intake import check_cv_score
from submissions.models import Kind, Status, Submission
from submissions.picks import final_pick_ids


@dataclass(frozen=True)
class Shown:
    id: int
    team_id: int | None
    team: str | None
    submitted_by: str | None
    submitted_at: datetime
    kind: str
    late: bool
    description: str
    cv_score: float | None
    file_name: str
    size: int
    sha256: str
    duplicate_of: int | None
    status: str
    public_score: float | None
    # A guarded board shows no score that fails to beat the team's best by a clear step.
    withheld: bool
    private_score: float | None
    error: str | None
    error_code: str | None
    notes: list[str]
    # Picked by the team, or filling a slot that the team left empty.
    final: bool
    automatic_final: bool
    invalidated_for: str
    # For judges and organizers alone.
    fault: str
    waived: bool


def show(viewer: Viewer, submissions: Iterable[Submission]) -> list[Shown]:
    """`submissions` come from `visibility.submissions_for`, or the viewer has just sent them."""
    submissions = list(submissions)
    scored_teams = {it.team_id for it in submissions if it.team_id and it.status == Status.SCORED}
    counting = final_pick_ids(viewer.competition, scored_teams)
    return [_show(viewer, submission, submission.pk in counting) for submission in submissions]


def show_all(viewer: Viewer) -> Iterator[Shown]:
    """Everyone's, oldest first, without holding them all in memory."""
    viewer.require_staff()
    counting = final_pick_ids(viewer.competition)
    own_columns = (field.name for field in Submission._meta.concrete_fields)
    submissions = visibility.submissions_for(viewer).only(*own_columns, "team__name", "user__username")
    return (_show(viewer, it, it.pk in counting) for it in submissions.reverse().iterator())


def show_one(viewer: Viewer, submission_id: int) -> Shown:
    return show(viewer, [visibility.submission_for(viewer, submission_id)])[0]


def annotate(viewer: Viewer, submission_id: int, **values: Any) -> None:
    """Change the `description` or `cv_score` of one's own team's submission."""
    _, submission = visibility.own_submission(viewer, submission_id)
    submission.description = values.get("description", submission.description)
    submission.cv_score = values.get("cv_score", submission.cv_score)
    check_cv_score(submission.cv_score)
    check(submission)
    submission.save(update_fields=["description", "cv_score"])


def _show(viewer: Viewer, submission: Submission, counts: bool) -> Shown:
    result = None if submission.status == Status.PENDING else submission.result
    may_yet_count = submission.status == Status.PENDING and not submission.invalidated_for
    return Shown(
        id=submission.pk,
        team_id=submission.team_id,
        team=submission.team.name if submission.team else None,
        submitted_by=submission.user.username if submission.user else None,
        submitted_at=submission.received_at,
        kind=submission.kind,
        late=submission.kind == Kind.LATE,
        description=submission.description,
        cv_score=submission.cv_score,
        file_name=submission.file_name,
        size=submission.size,
        sha256=submission.sha256,
        duplicate_of=submission.duplicate_of_id,
        status=submission.status,
        public_score=visibility.public_score(viewer, submission),
        withheld=visibility.is_withheld(viewer, submission),
        private_score=visibility.private_score(viewer, submission),
        error=(result.error or None) if result else None,
        error_code=(result.error_code or None) if result else None,
        notes=result.notes if result else [],
        final=submission.picked and (counts or may_yet_count),
        automatic_final=counts and not submission.picked,
        invalidated_for=submission.invalidated_for,
        fault=visibility.fault(viewer, submission),
        waived=viewer.is_staff and submission.waived,
    )
