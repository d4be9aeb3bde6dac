"""Keeping the standings equal to what the submissions say, in the transaction that changes them."""

from collections.abc import Collection, Iterator
from itertools import chain

from django.db.models.expressions import RawSQL
from django.dispatch import receiver

from competitions.locking import locked
from competitions.models import Competition
from competitions.signals import announce_results, results_changed
from leaderboard.analysis.models import Extract
from leaderboard.models import RANK_ORDER, Board, Standing
from submissions.guard import release_scores
from submissions.picks import Entry, entries_by_team, final_picks

RANKS_AT_ONCE = 300


@receiver(results_changed)
def recompute(
    competition: Competition, team_ids: Collection[int] | None, private_only: bool, routine: bool, **_: object
) -> None:
    release_scores(competition, team_ids)
    if team_ids is None:
        stale, teams = competition.standings.all(), competition.teams.all()
    else:
        stale, teams = Standing.objects.filter(team__in=team_ids), competition.teams.filter(pk__in=team_ids)
    stale.delete()
    disqualified = set(teams.exclude(disqualified_at=None).values_list("pk", flat=True))
    Standing.objects.bulk_create(
        standing
        for team_id, entries in entries_by_team(competition, team_ids).items()
        if team_id not in disqualified
        for standing in _standings(competition, team_id, entries)
    )
    if competition.revealed_at:
        _store_ranks(competition)
    competition.write(
        public_version=competition.public_version + (not private_only),
        private_version=competition.private_version + 1,
        upheavals=competition.upheavals + (not routine),
    )


def rebuild(competition: Competition) -> None:
    with locked(competition):
        # Files that the analysis gave up on get another try.
        Extract.objects.filter(solution__competition=competition, data=b"").delete()
        announce_results(competition)


def _standings(competition: Competition, team_id: int, entries: list[Entry]) -> Iterator[Standing]:
    candidates = {
        Board.PUBLIC: [(entry.public, entry) for entry in entries[:1] if entry.public is not None],
        Board.PRIVATE: [(pick.private, pick) for pick in final_picks(competition, entries) if pick.private is not None],
    }
    for board, scored in candidates.items():
        if scored:
            score, entry = min(scored, key=lambda it: (competition.sort_key(it[0]), it[1].received_at, it[1].id))
            yield Standing(
                competition=competition,
                board=board,
                team_id=team_id,
                submission_id=entry.id,
                score=score,
                sort_key=competition.sort_key(score),
                submitted_at=entry.received_at,
                entries=len(entries),
            )


def _store_ranks(competition: Competition) -> None:
    for board in Board:
        ordered = competition.standings.filter(board=board).order_by(*RANK_ORDER).values_list("pk", "final_rank")
        moved = [(pk, rank) for rank, (pk, stored) in enumerate(ordered, 1) if rank != stored]
        for start in range(0, len(moved), RANKS_AT_ONCE):
            batch = moved[start : start + RANKS_AT_ONCE]
            # What bulk_update does, many times as fast: that builds an expression for each row.
            ranks = RawSQL(f"CASE id {'WHEN %s THEN %s ' * len(batch)}END", list(chain.from_iterable(batch)))
            Standing.objects.filter(pk__in=[pk for pk, _ in batch]).update(final_rank=ranks)
