"""A reveal in steps. The steps happen on the judge's screen alone; the site changes only at the last one."""

from dataclasses import dataclass

from accounts.refusals import Refusal
from competitions.locking import locked_event
from competitions.viewer import Viewer
from leaderboard import reveal
from leaderboard.boards import Leaderboard, Row, open_board
from leaderboard.models import Board

PLACES = 10


@dataclass(frozen=True)
class Script:
    public: list[Row]
    final: list[Row]


def prepare(viewer: Viewer) -> Script:
    """The top of both boards. Before the reveal this is a logged look; after it, a replay."""
    viewer.require_staff()
    if not viewer.competition.revealed_at:
        reveal.check_ready(viewer.competition)
    private = open_board(viewer, Board.PRIVATE, preview=True)
    return Script(open_board(viewer, Board.PUBLIC)[:PLACES], private[:PLACES])


def finish(viewer: Viewer, announced_team_ids: list[int]) -> None:
    """Make the results public, provided that they are still the ones that the room was told."""
    prepare(viewer)  # A refusal below tells something of the private order, so this is a logged look too.
    competition = viewer.competition
    with locked_event(competition):
        if [row.team_id for row in Leaderboard(competition, Board.PRIVATE)[:PLACES]] != announced_team_ids:
            raise Refusal("results_changed", "The results have changed since the ceremony began. Start it again.")
        if not competition.revealed_at:
            reveal.reveal(viewer)
