"""Which submissions count: for the public board, and as final picks for the private one."""

import math
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Case, F, Q, QuerySet, When

from accounts.refusals import Refusal
from competitions.locking import locked
from competitions.models import Competition, Team
from competitions.signals import announce_results
from competitions.timeline import require_not_ended
from competitions.viewer import Viewer
from submissions.models import Kind, Status, Submission
from submissions.visibility import own_submission

IN_THE_RUNNING = Q(kind=Kind.ENTRY, invalidated_for="") & ~Q(status=Status.FAILED)


class Entry(NamedTuple):
    id: int
    received_at: datetime
    picked: bool
    # None while a guarded board withholds it.
    public: float | None
    private: float | None


def scored_entries(competition: Competition, team_ids: Collection[int] | None = None) -> QuerySet[Submission]:
    """These teams' or all teams', in no order. Given both a competition and teams, SQLite picks the wrong index."""
    chosen = competition.submissions.all() if team_ids is None else Submission.objects.filter(team__in=team_ids)
    return chosen.filter(IN_THE_RUNNING, status=Status.SCORED).order_by()


def entries_by_team(competition: Competition, team_ids: Collection[int] | None = None) -> dict[int, list[Entry]]:
    """Each team's scored, on-time, valid submissions, best public score first."""
    rows = scored_entries(competition, team_ids)
    by_team = defaultdict(list)
    public = Case(When(result__released=True, then="result__public")) if competition.guarded else F("result__public")
    for row in rows.values_list("team", "id", "received_at", "picked", public, "result__private"):
        by_team[row[0]].append(Entry._make(row[1:]))
    for entries in by_team.values():
        _sort_by_public(competition, entries)
    return by_team


def final_picks(competition: Competition, entries: list[Entry]) -> list[Entry]:
    """The team's own picks, with empty slots filled by its best public scores. No private score has a say."""
    return sorted(entries, key=lambda entry: not entry.picked)[: competition.final_picks]


def final_pick_ids(competition: Competition, team_ids: Collection[int] | None = None) -> set[int]:
    by_team = entries_by_team(competition, team_ids)
    return {pick.id for entries in by_team.values() for pick in final_picks(competition, entries)}


def set_pick(viewer: Viewer, submission_id: int, picked: bool) -> None:
    competition = viewer.competition
    with locked(competition):
        team, submission = own_submission(viewer, submission_id)
        require_not_ended(competition, "Picking")
        drop_surplus_picks(team)  # An organizer may have lowered their number.
        running = team.submissions.filter(IN_THE_RUNNING)
        if picked and not running.filter(pk=submission.pk).exists():
            raise Refusal("cannot_be_final", "A late, failed or invalidated submission cannot be a final pick.")
        if picked and running.filter(picked=True).exclude(pk=submission.pk).count() >= competition.final_picks:
            raise Refusal("too_many_picks", f"You have picked {competition.final_picks} already. Drop one first.")
        team.submissions.filter(pk=submission.pk).update(picked=picked)
        drop_surplus_picks(team)
        announce_results(competition, [team.pk], private_only=True, routine=True)


def drop_surplus_picks(team: Team) -> None:
    """Keep as many as there are slots: those with the best public scores, then pending ones, then lapsed ones.

    A pick that failed or was invalidated comes back with its submission, unless a successor has taken its slot.
    """
    picks, slots = team.submissions.filter(picked=True), team.competition.final_picks
    if picks.count() > slots:
        scored, running = final_pick_ids(team.competition, [team.pk]), set(picks.filter(IN_THE_RUNNING))
        best_first = sorted(
            picks, key=lambda it: (it.pk not in scored, it not in running, it.status != Status.PENDING, it.pk)
        )
        picks.filter(pk__in=[pick.pk for pick in best_first[slots:]]).update(picked=False)


def _sort_by_public(competition: Competition, entries: list[Entry]) -> None:
    """Withheld scores have no say: their entries come last, the latest of them first."""

    def place(entry: Entry) -> tuple[float, float, int]:
        if entry.public is None:
            return math.inf, -entry.received_at.timestamp(), -entry.id
        return competition.sort_key(entry.public), entry.received_at.timestamp(), entry.id

    entries.sort(key=place)
