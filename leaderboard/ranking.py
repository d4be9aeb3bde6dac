"""Each process's sorted copy of a board's standings, so that a page or a rank costs the same on a board of any size.

A standing that changes is replaced by one with a higher id, under the competition's lock. So a copy catches up by
reading the ids that it has not seen, and starts afresh only when the board has lost a team.
"""

import threading
from bisect import bisect_left, bisect_right, insort
from datetime import datetime
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from competitions.models import Competition
from leaderboard.models import RANK_ORDER, Board, Standing

BOARDS_KEPT = 32
COLUMNS = (*RANK_ORDER, "id", "team", "team__name", "score", "entries", "team__simulated")


class Placing(NamedTuple):
    """These sort in RANK_ORDER."""

    sort_key: float
    submitted_at: datetime
    submission_id: int
    standing_id: int
    team_id: int
    team: str
    score: float
    entries: int
    simulated: bool


class Ranking:
    _version: int | None
    _losses: int | None

    def __init__(self, competition_id: int, board: Board) -> None:
        self._standings = Standing.objects.filter(competition=competition_id, board=board)
        self._lock = threading.Lock()
        self._forget()

    def __len__(self) -> int:
        with self._lock:
            return len(self._placings)

    def between(self, start: int, stop: int) -> list[Placing]:
        with self._lock:
            return self._placings[start:stop]

    def find(self, team_id: int) -> tuple[int, Placing] | None:
        """The team's rank and placing."""
        with self._lock:
            placing = self._by_team.get(team_id)
            return (bisect_left(self._placings, placing) + 1, placing) if placing else None

    def count_up_to(self, sort_key: float) -> int:
        with self._lock:
            return bisect_right(self._placings, sort_key, key=attrgetter("sort_key"))

    def catch_up(self, version: int, losses: int) -> None:
        """`losses` differs whenever the board may have lost a team. Only then is it counted, which is slow."""
        with self._lock:
            if version != self._version:
                # Counted first, so that a team that arrives meanwhile cannot make up for one that has gone.
                size = None if losses == self._losses else self._standings.count()
                self._read_new()
                if size not in (None, len(self._placings)):
                    self._forget()
                    self._read_new()
                self._version, self._losses = version, losses

    def _forget(self) -> None:
        self._placings: list[Placing] = []
        self._by_team: dict[int, Placing] = {}
        self._last_id = 0
        self._version = self._losses = None

    def _read_new(self) -> None:
        for placing in map(Placing._make, self._standings.filter(pk__gt=self._last_id).values_list(*COLUMNS)):
            if old := self._by_team.get(placing.team_id):
                del self._placings[bisect_left(self._placings, old)]
            insort(self._placings, placing)
            self._by_team[placing.team_id] = placing
            self._last_id = max(self._last_id, placing.standing_id)


def ranking_of(competition: Competition, board: Board) -> Ranking:
    """At least as new as `competition`. Other threads read it too, so never ask between a write and its commit."""
    ranking = _kept(competition.uid, competition.pk, board)
    if board == Board.PUBLIC:
        ranking.catch_up(competition.public_version, competition.upheavals)
    else:  # Even a new pick takes a team off this board, if it lacks its private score.
        ranking.catch_up(competition.private_version, competition.private_version)
    return ranking


@lru_cache(maxsize=BOARDS_KEPT)
def _kept(uid: UUID, competition_id: int, board: Board) -> Ranking:
    return Ranking(competition_id, board)
