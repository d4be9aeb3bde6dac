"""Who reads which write-up. Until the reveal, only its team and the staff know that one exists."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from accounts.refusals import forbidden, not_found
from accounts.users import signed_in
from community.models import Attachment, Writeup
from community.writing import takes_part
from competitions.models import Competition
from competitions.signals import announce_results
from competitions.teams import team_of
from competitions.viewer import Viewer
from leaderboard.boards import open_board
from leaderboard.models import Board


@dataclass(frozen=True)
class Listed:
    writeup: Writeup
    rank: int | None  # on the final board, so None before the reveal
    medal: str | None


def readable(viewer: Viewer) -> QuerySet[Writeup]:
    competition = viewer.competition
    handed_in = Writeup.objects.filter(team__competition=competition, set_aside=False)
    if viewer.is_staff:
        return handed_in
    published = Q(hidden_for="", team__disqualified_at=None) if competition.revealed_at else Q(pk__in=[])
    return handed_in.filter(published | Q(team=viewer.team_id))


def teams_with_writeups(viewer: Viewer) -> set[int]:
    """The teams whose rows on the board link to a write-up."""
    if not (viewer.is_staff or viewer.competition.revealed_at):
        return set()
    return set(readable(viewer).values_list("team", flat=True))


def listing(viewer: Viewer) -> list[Listed]:
    """In the order of the final board once that is public, and by team name until then."""
    writeups = readable(viewer).select_related("team", "attachment").defer("body").order_by("team__name_key")
    places = {}
    if viewer.competition.revealed_at and writeups:
        board = open_board(viewer, Board.PRIVATE)
        places = {row.team_id: (row.rank, row.medal) for row in board[0 : len(board)]}
    listed = [Listed(writeup, *places.get(writeup.team_id, (None, None))) for writeup in writeups]
    return sorted(listed, key=lambda entry: entry.rank or len(places) + 1)


def writeup_of(viewer: Viewer, team_id: int) -> Writeup:
    team = team_of(viewer.competition, team_id)
    writeup = readable(viewer).filter(team=team).select_related("team", "attachment", "saved_by").first()
    if writeup is None:
        raise not_found()
    return writeup


def own_writeup(viewer: Viewer) -> Writeup | None:
    return viewer.team().writeups.filter(set_aside=False).select_related("attachment", "saved_by").first()


def spare_writeups(viewer: Viewer) -> QuerySet[Writeup]:
    """Those that merges have set aside."""
    return viewer.team().writeups.filter(set_aside=True).select_related("attachment", "saved_by").order_by("pk")


def attachment_for(viewer: Viewer, attachment_id: int) -> Attachment:
    """It may hold the competition's data, so it is not for the public even when its write-up is."""
    reachable = Q(writeup__in=readable(viewer)) | Q(writeup__team=viewer.team_id)
    attachment = Attachment.objects.filter(reachable, pk=attachment_id).first()
    if attachment is None:
        raise not_found()
    signed_in(viewer.person)
    if not takes_part(viewer):
        raise forbidden(
            "An attachment may hold the competition's data, so it is for competitors, judges and organizers."
        )
    return attachment


def refresh_board(competition: Competition) -> None:
    """The final board shows write-ups and awards. Before the reveal its version must not tell of them."""
    if competition.revealed_at:
        announce_results(competition, ())
