"""The criteria on which write-ups are marked. Whoever sees the competition may read them."""

from django.db.models import QuerySet

from accounts.refusals import Refusal, not_found
from accounts.validation import check
from community.models import Criterion, Scorecard
from community.writing import one_line, too_many
from competitions.audit import log
from competitions.locking import locked
from competitions.viewer import Viewer

MAX_CRITERIA = 20


def criteria_for(viewer: Viewer) -> QuerySet[Criterion]:
    return viewer.competition.criteria.all()


def add_criterion(viewer: Viewer, title: str, max_points: int, description: str = "") -> Criterion:
    """Scorecards that are already filled in count again once their judges have marked this too."""
    viewer.require_organizer()
    with locked(viewer.competition):
        if criteria_for(viewer).count() >= MAX_CRITERIA:
            raise too_many("criteria", MAX_CRITERIA)
        criterion = Criterion(competition=viewer.competition)
        _write(criterion, title, max_points, description)
        log(viewer, "rubric", f"Added the criterion “{criterion.title}”, worth {max_points}.")
    return criterion


def change_criterion(
    viewer: Viewer, criterion_id: int, title: str, max_points: int, description: str = ""
) -> Criterion:
    viewer.require_organizer()
    with locked(viewer.competition):
        criterion = _find(viewer, criterion_id)
        if max_points != criterion.max_points and criterion.marks.exists():
            message = f"Marks were given out of {criterion.max_points}, so the maximum cannot change."
            raise Refusal("already_marked", message, field="max_points")
        _write(criterion, title, max_points, description)
        log(viewer, "rubric", f"Changed the criterion “{criterion.title}”, worth {max_points}.")
    return criterion


def remove_criterion(viewer: Viewer, criterion_id: int) -> None:
    """The marks that were given for it go with it."""
    viewer.require_organizer()
    with locked(viewer.competition):
        criterion = _find(viewer, criterion_id)
        log(viewer, "rubric", f"Removed the criterion “{criterion.title}”. Marks lost: {criterion.marks.count()}.")
        criterion.delete()
        Scorecard.objects.filter(writeup__team__competition=viewer.competition, marks=None, note="").delete()


def _find(viewer: Viewer, criterion_id: int) -> Criterion:
    criterion = criteria_for(viewer).filter(pk=criterion_id).first()
    if criterion is None:
        raise not_found()
    return criterion


def _write(criterion: Criterion, title: str, max_points: int, description: str) -> None:
    criterion.title, criterion.max_points, criterion.description = one_line(title), max_points, one_line(description)
    check(criterion)
    criterion.save()
