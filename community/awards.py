"""Named awards beside the ranking. They change no rank, and are the staff's secret until the reveal."""

from django.db.models import Exists, OuterRef, QuerySet

from accounts.refusals import not_found
from accounts.validation import check
from community.models import Award
from community.writeups import readable, refresh_board
from community.writing import one_line, too_many
from competitions.audit import log
from competitions.locking import locked
from competitions.teams import notify_team, require_in_good_standing, team_of
from competitions.viewer import Viewer

MAX_AWARDS = 100


def awards_for(viewer: Viewer) -> QuerySet[Award]:
    """Each has its `team`, and `has_writeup` if the viewer can read that team's. A disqualified team's are left out."""
    if not (viewer.is_staff or viewer.competition.revealed_at):
        return Award.objects.none()
    awards = _given(viewer).filter(team__disqualified_at=None).select_related("team")
    return awards.annotate(has_writeup=Exists(readable(viewer).filter(team=OuterRef("team"))))


def give_award(viewer: Viewer, team_id: int, title: str, citation: str = "") -> Award:
    viewer.require_staff()
    with locked(viewer.competition):
        team = team_of(viewer.competition, team_id)
        require_in_good_standing(team)
        if _given(viewer).count() >= MAX_AWARDS:
            raise too_many("awards", MAX_AWARDS)
        award = Award(team=team, title=one_line(title), citation=one_line(citation))
        check(award)
        award.save()
        log(viewer, "award", f"Gave “{team}” the award “{award.title}”.")
        if viewer.competition.revealed_at:
            notify_team(team, f"Your team has won “{award.title}”.")
        refresh_board(viewer.competition)
    return award


def take_back_award(viewer: Viewer, award_id: int) -> None:
    viewer.require_staff()
    with locked(viewer.competition):
        award = _given(viewer).filter(pk=award_id).first()
        if award is None:
            raise not_found()
        award.delete()
        log(viewer, "award", f"Took the award “{award.title}” back from “{award.team}”.")
        refresh_board(viewer.competition)


def _given(viewer: Viewer) -> QuerySet[Award]:
    return Award.objects.filter(team__competition=viewer.competition)
