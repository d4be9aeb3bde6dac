"""Two teams head to head on the private rows."""

from dataclasses import dataclass

from accounts.refusals import Refusal, invalid
from competitions import solutions
from competitions.viewer import Viewer
from leaderboard.analysis import extracts, field
from leaderboard.analysis.estimates import LEADING_TEAMS, is_resampled
from leaderboard.analysis.models import Part
from leaderboard.boards import Leaderboard, Row, open_board
from leaderboard.models import Board
from scoring.uncertainty import head_to_head
from submissions.visibility import rounded


@dataclass(frozen=True)
class Side:
    team_id: int
    team: str
    rank: int
    score: float
    # The share of resamples in which this team is ahead.
    wins: float


@dataclass(frozen=True)
class Comparison:
    """The lead is the first team's: above 0 if it is the better, whichever way the metric points."""

    first: Side
    second: Side
    ties: float
    lead: float
    lead_low: float
    lead_high: float
    clear: bool

    @property
    def ahead(self) -> Side:
        return min(self.first, self.second, key=lambda side: side.rank)

    @property
    def behind(self) -> Side:
        return max(self.first, self.second, key=lambda side: side.rank)


def teams_to_compare(viewer: Viewer) -> list[tuple[int, str]]:
    """Ids and names. Before the reveal they come by name, since the order of the board is for a logged look."""
    competition = viewer.competition
    ranked = field.standings(competition, Board.PRIVATE)
    if competition.revealed_at:
        return [(pk, f"{rank}. {name}") for rank, (pk, name) in enumerate(ranked.values_list("team", "team__name"), 1)]
    viewer.require_staff()
    return list(ranked.order_by("team__name_key").values_list("team", "team__name"))


def compare(viewer: Viewer, first_id: int | None = None, second_id: int | None = None) -> Comparison:
    """By default the leader, against the team that it is closest to. Before the reveal it is a logged look."""
    competition = viewer.competition
    board = open_board(viewer, Board.PRIVATE, preview=True)
    if len(board) < 2:
        raise Refusal("too_few_teams", "It takes two ranked teams to compare.")
    first = _ranked(board, "first", first_id, 1)
    assert first.rank
    second = _ranked(board, "second", second_id, first.close_to or first.rank - 1 or 2)
    assert first.team_id and second.team_id and second.rank
    if first.team_id == second.team_id:
        raise invalid("second", "Choose two different teams.")
    version = solutions.in_force(competition)
    if is_resampled(version) and max(first.rank, second.rank) > LEADING_TEAMS:
        raise Refusal("not_analysed", f"With this metric only the {LEADING_TEAMS} leading teams can be compared.")
    teams = {team.team_id: team for team in field.contenders(competition, [first.team_id, second.team_id])}
    files = [file for team in teams.values() for _, file in team.picks]
    kept = extracts.load(version, Part.PRIVATE, files)
    if len(teams) < 2 or any(file.sha256 not in kept for file in files):
        raise Refusal("not_ready", "These teams' files are still being analysed. Try again in a moment.", retry_after=5)
    one, other = teams[first.team_id], teams[second.team_id]
    picks = extracts.picks_of(one, kept), extracts.picks_of(other, kept)
    if not all(picks):
        raise Refusal("not_analysed", "The files of one of these teams could not be resampled.")
    duel = head_to_head(solutions.load(version), *picks)
    return Comparison(
        Side(first.team_id, first.team, first.rank, first.score, duel.first_wins),
        Side(second.team_id, second.team, second.rank, second.score, duel.second_wins),
        round(1 - duel.first_wins - duel.second_wins, 6) + 0.0,
        rounded(competition, duel.lead),
        rounded(competition, duel.lead_low),
        rounded(competition, duel.lead_high),
        duel.clear,
    )


def _ranked(board: Leaderboard, name: str, team_id: int | None, default_rank: int) -> Row:
    row = next(iter(board[default_rank - 1 : default_rank]), None) if team_id is None else board.row_of(team_id)
    if row is None:
        raise invalid(name, "That team is not on the private leaderboard.")
    return row
