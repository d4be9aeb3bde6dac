"""Who sees which submissions, and which of their scores. No door reads a `Result` in any other way."""

from collections.abc import Collection

from django.db.models import QuerySet

from accounts.refusals import Refusal, not_found
from accounts.users import Person
from competitions.models import Competition, Team
from competitions.viewer import Viewer, view
from submissions.models import Status, Submission


def rounded(competition: Competition, score: float) -> float:
    """Exact scores would give labels away."""
    return round(score, competition.decimals) + 0.0  # Adding zero turns -0.0 into 0.0.


def submissions_for(viewer: Viewer) -> QuerySet[Submission]:
    """Everything for judges and organizers; for a competitor, their team's."""
    visible = viewer.competition.submissions.all() if viewer.is_staff else viewer.team().submissions.all()
    return visible.select_related("result", "user", "team")


def submission_for(viewer: Viewer, submission_id: int) -> Submission:
    submission = submissions_for(viewer).filter(pk=submission_id).first()
    if submission is None:
        raise not_found()
    return submission


def view_submission(person: Person, submission_id: int, codes: Collection[str] = ()) -> tuple[Viewer, Submission]:
    """Find a submission by its id alone. Someone else's does not exist."""
    slug = Submission.objects.filter(pk=submission_id).values_list("competition__slug", flat=True).first()
    try:
        viewer = view(person, slug or "", codes)
        return viewer, submission_for(viewer, submission_id)
    except Refusal:
        raise not_found() from None


def own_submission(viewer: Viewer, submission_id: int) -> tuple[Team, Submission]:
    team = viewer.team()
    return team, submission_for(viewer, submission_id)


def public_score(viewer: Viewer, submission: Submission) -> float | None:
    return None if is_withheld(viewer, submission) else _shown(viewer, submission, "public")


def is_withheld(viewer: Viewer, submission: Submission) -> bool:
    """Whether a guarded board keeps this submission's public score from the viewer. It does so until the reveal."""
    competition = viewer.competition
    if not competition.guarded or competition.revealed_at or viewer.is_staff:
        return False
    return submission.status == Status.SCORED and not (submission.result and submission.result.released)


def private_score(viewer: Viewer, submission: Submission) -> float | None:
    """None for everyone before the reveal; judges preview private scores on the board, where it is logged."""
    return _shown(viewer, submission, "private") if viewer.competition.revealed_at else None


def fault(viewer: Viewer, submission: Submission) -> str:
    """Why a score is missing through our fault.

    It may stem from the private rows, so competitors get nothing, and it may quote labels, which judges do not see.
    """
    if not (viewer.is_staff and submission.result and submission.result.fault):
        return ""
    return submission.result.fault if viewer.is_organizer else "Scoring failed. An organizer can see why."


def _shown(viewer: Viewer, submission: Submission, split: str) -> float | None:
    score = getattr(submission.result, split) if submission.status == Status.SCORED else None
    return score if score is None or viewer.is_staff else rounded(viewer.competition, score)
