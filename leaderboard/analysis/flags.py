"""What judges should look into. A flag informs; it changes no rank, and no competitor sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import scoring
from competitions.models import Competition
from competitions.viewer import Viewer
from leaderboard.analysis import field, outliers
from leaderboard.analysis.certainty import noise_of
from leaderboard.analysis.copies import find_copies
from leaderboard.analysis.work import catch_up_sketches
from leaderboard.boards import Leaderboard
from leaderboard.models import Board

MOST_SHOWN = 20
WORDING = {
    "identical": ("Identical predictions", "Every prediction is the same. A shared tutorial can do that too."),
    "nearly_identical": ("Nearly identical predictions", "They are far more alike than other entries, even in errors."),
    "perfect": ("A perfect {board} score", "The labels may have leaked, or be public somewhere."),
    "far_ahead": ("Far ahead on the {board} rows", "Neither luck nor the spread of the other teams explains the gap."),
    "public_only": ("Good on the public rows only", "The team may have probed the public labels."),
}


@dataclass(frozen=True)
class Flagged:
    id: int
    team_id: int
    team: str
    submitted_at: datetime
    disqualified: bool


@dataclass(frozen=True)
class Flag:
    kind: str
    title: str
    explanation: str
    teams: int
    # One of each team's, earliest first, up to a limit.
    submissions: list[Flagged]


class Finding(NamedTuple):
    kind: str
    submission_ids: list[int]
    board: str = ""


class Flags:
    """A sequence that paginators can count and slice."""

    def __init__(self, competition: Competition, findings: Sequence[Finding], waiting: int = 0) -> None:
        self._competition, self._findings = competition, findings
        # Submissions that are still to be compared by their predictions.
        self.waiting = waiting

    def __len__(self) -> int:
        return len(self._findings)

    def __getitem__(self, positions: slice) -> list[Flag]:
        findings = self._findings[positions]
        shown = [sorted(finding.submission_ids)[:MOST_SHOWN] for finding in findings]
        submissions = self._competition.submissions.select_related("team").in_bulk([pk for ids in shown for pk in ids])
        flagged = {
            pk: Flagged(pk, each.team.pk, each.team.name, each.received_at, each.team.disqualified_at is not None)
            for pk, each in submissions.items()
            if each.team
        }
        return [
            Flag(
                kind, WORDING[kind][0].format(board=board), WORDING[kind][1], len(all_ids), [flagged[pk] for pk in ids]
            )
            for (kind, all_ids, board), ids in zip(findings, shown, strict=True)
        ]


def flags(viewer: Viewer) -> Flags:
    """Before the reveal, those that tell nothing of a private score."""
    viewer.require_staff()
    competition = viewer.competition
    if competition.solution_id is None:
        return Flags(competition, [])
    catch_up_sketches(competition)
    copies = find_copies(competition)
    # Teams that shared many files are one matter. A few teams are more suspect than a crowd with a tutorial.
    by_teams: dict[frozenset[int], Finding] = {}
    for kind, groups in ("identical", copies.identical), ("nearly_identical", copies.near):
        for group in sorted(groups, key=len):
            by_teams.setdefault(frozenset(group), Finding(kind, list(group.values())))
    private = _private_findings(competition) if competition.revealed_at else ()
    return Flags(competition, [*_too_good(competition, Board.PUBLIC), *private, *by_teams.values()], copies.waiting)


def private_flags(viewer: Viewer, board: Leaderboard) -> Flags:
    """Those that rest on private scores. Opening the private board has logged the look."""
    viewer.require_staff()
    return Flags(board.competition, list(_private_findings(board.competition)) if board.board == Board.PRIVATE else [])


def _private_findings(competition: Competition) -> Iterator[Finding]:
    yield from _too_good(competition, Board.PRIVATE)
    both = field.standings(competition, Board.PUBLIC).filter(submission__result__private__isnull=False)
    scores = list(both.values_list("submission", "sort_key", "submission__result__private"))
    drops = [competition.sort_key(private or 0.0) - public for _, public, private in scores]
    # Only in the upper half: a poor model's score is also an unsteady one.
    for place in outliers.collapses(drops, noise_of(competition) or 0):
        if 2 * place < len(scores):
            yield Finding("public_only", [scores[place][0]])


def _too_good(competition: Competition, board: Board) -> Iterator[Finding]:
    ranked = list(field.standings(competition, board).values_list("submission", "sort_key"))
    ids, losses = [pk for pk, _ in ranked], [loss for _, loss in ranked]
    best = (-1.0 if competition.higher_is_better else 0.0) if competition.metric in scoring.METRICS else None
    perfect = outliers.perfect_count(losses, best)
    if perfect:
        yield Finding("perfect", ids[:perfect], board)
    ahead = outliers.breakaway_count(losses, best, noise_of(competition) or 0)
    if ahead > perfect:
        yield Finding("far_ahead", ids[perfect:ahead], board)
