"""Whatever happens to a competition, its stored standings equal a recomputation from a plain record of events."""

from contextlib import suppress
from dataclasses import dataclass

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from accounts.refusals import Refusal
from competitions import lifecycle
from competitions.models import Competition
from leaderboard import reveal, standings
from leaderboard.boards import Leaderboard
from leaderboard.models import Board, Standing
from submissions import corrections, departures, grading, picks, rescoring, rulings
from submissions.models import Rescore
from tests.builders import SOLUTION, join, make_competition, submit, upload
from tests.rules.steps import merge

PEOPLE, SLOTS = 4, 2
people, any_one = st.integers(0, PEOPLE - 1), st.integers(0, 99)
# Few values, so that ties are common.
values = st.integers(0, 4)


@dataclass
class Sent:
    id: int
    team: int
    at: object
    guesses: dict
    late: bool
    graded: bool = False
    picked: bool = False
    valid: bool = True


class Contest(RuleBasedStateMachine):
    def __init__(self, clock):
        super().__init__()
        self.clock, self.savepoint = clock, transaction.savepoint()
        self.host = make_competition(daily_limit=100, late_daily_limit=100, final_picks=SLOTS)
        self.viewers = [join(self.host) for _ in range(PEOPLE)]
        self.sent, self.out = [], set()
        self.truth = self.next_truth = 0
        self.closed = self.revealed = False

    def teardown(self):
        """Every run is played to the reveal and a perfect late file, wherever it was cut off."""
        try:
            self.grade()
            self.rescore()
            if not self.closed:
                self.close()
            if not self.revealed:
                self.reveal()
            self.standings_match()
            self.send(PEOPLE - 1, [(self.truth, self.truth)], wait=1)
            standings.rebuild(self.host.competition)
            self.standings_match()
        finally:
            transaction.savepoint_rollback(self.savepoint)

    def score(self, sent, board):
        return abs(sent.guesses[board] - self.truth), sent.at, sent.id

    def team_of(self, person):
        return self.viewers[person].team().pk

    @initialize()
    def start_with_a_pair_and_a_team_that_has_overfitted(self):
        self.merge(0, 1)
        self.send(PEOPLE - 1, [(1, 4), (2, 3), (4, 1)], wait=1)

    @rule(person=people, guesses=st.lists(st.tuples(values, values), min_size=1, max_size=3), wait=st.integers(0, 1))
    def send(self, person, guesses, wait):
        self.clock.shift(wait)
        team = self.team_of(person)
        for public, private in guesses if team not in self.out else ():
            entry = submit(self.viewers[person], public, private, grade=False)
            self.sent.append(Sent(entry.pk, team, timezone.now(), {"public": public, "private": private}, self.closed))
        if wait:
            self.grade()

    @rule()
    def grade(self):
        for sent in reversed(self.sent):
            if not sent.graded:
                grading.grade(sent.id)
                sent.graded = True

    @precondition(lambda self: not self.closed)
    @rule(number=any_one)
    def pick(self, number):
        # Hypothesis favours small numbers, and only a pick with a poor public score differs from the automatic ones.
        sent = sorted(self.sent, key=lambda it: self.score(it, "public"), reverse=True)[number % len(self.sent)]
        viewer = next(it for it in self.viewers if it.team().pk == sent.team)
        own = [it for it in self.sent if it.team == sent.team]
        if not sent.picked and (not sent.valid or sum(it.picked and it.valid for it in own) == SLOTS):
            with pytest.raises(Refusal):
                picks.set_pick(viewer, sent.id, True)
            return
        sent.picked = not sent.picked
        picks.set_pick(viewer, sent.id, sent.picked)
        self.keep_best_picks(own)

    def keep_best_picks(self, own):
        def place(sent):
            return (2, sent.id) if not sent.valid else (0, self.score(sent, "public")) if sent.graded else (1, sent.id)

        for sent in sorted((sent for sent in own if sent.picked), key=place)[SLOTS:]:
            sent.picked = False

    @precondition(lambda self: not self.closed)
    @rule(captain=people, step=st.integers(1, PEOPLE - 1))
    def merge(self, captain, step):
        guest = (captain + step) % PEOPLE
        kept, gone = self.team_of(captain), self.team_of(guest)
        with suppress(Refusal):
            merge(self.viewers[captain], self.viewers[guest])
            own = [sent for sent in self.sent if sent.team in (kept, gone)]
            for sent in own:
                sent.team = kept
            self.keep_best_picks(own)

    @rule(person=people)
    def leave(self, person):
        team = self.viewers[person].team()
        if team.pk in self.out or any(sent.team == team.pk for sent in self.sent):
            with pytest.raises(Refusal):
                departures.leave(self.viewers[person])
        elif team.memberships.count() > 1:
            departures.leave(self.viewers[person])

    @rule(person=people)
    def disqualify_or_reinstate(self, person):
        team = self.team_of(person)
        (rulings.reinstate if team in self.out else rulings.disqualify)(self.host, team, "A ruling")
        self.out ^= {team}

    @precondition(lambda self: not self.revealed)
    @rule(number=any_one)
    def invalidate_or_restore(self, number):
        sent = self.sent[number % len(self.sent)]
        rulings.invalidate(self.host, sent.id, "A ruling") if sent.valid else rulings.restore(self.host, sent.id)
        sent.valid = not sent.valid

    @precondition(lambda self: not self.revealed)
    @rule(truth=values)
    def correct(self, truth):
        corrections.set_solution(self.host, upload(SOLUTION.replace(",0,", f",{truth},")))
        self.next_truth = truth

    @rule()
    def rescore(self):
        for job in Rescore.objects.all():
            rescoring.work_on(job.pk)
        self.truth = self.next_truth

    @precondition(lambda self: len(self.sent) > 6 and not self.closed)
    @rule()
    def close(self):
        self.clock.shift(1)
        lifecycle.close(self.host)
        self.closed = True

    @precondition(lambda self: self.closed and not self.revealed)
    @rule()
    def reveal(self):
        if Rescore.objects.exists() or any(sent.valid and not (sent.graded or sent.late) for sent in self.sent):
            with pytest.raises(Refusal):
                reveal.reveal(self.host)
        else:
            reveal.reveal(self.host)
            self.revealed = True

    def recomputed(self, board):
        rows = []
        for team in {sent.team for sent in self.sent} - self.out:
            own = [it for it in self.sent if it.team == team and it.graded and it.valid and not it.late]
            own.sort(key=lambda sent: self.score(sent, "public"))
            finals = ([it for it in own if it.picked] + [it for it in own if not it.picked])[:SLOTS]
            if own:
                best = min(self.score(sent, board) for sent in (own if board == "public" else finals))
                rows.append((*best, team, len(own)))
        return sorted(rows)

    @invariant()
    def standings_match(self):
        for board in Board:
            expected = list(enumerate(self.recomputed(board.value), 1))
            stored = Standing.objects.filter(board=board)
            columns = "final_rank", "score", "submitted_at", "submission", "team", "entries"
            assert set(stored.values_list(*columns)) == {(n if self.revealed else None, *row) for n, row in expected}
            shown = Leaderboard(Competition.objects.get(pk=self.host.competition.pk), board)[:]
            assert [(row.rank, row.team_id) for row in shown] == [(rank, row[3]) for rank, row in expected]


@pytest.mark.django_db
def test_stored_standings_equal_a_plain_recomputation(clock):
    limits = settings(
        max_examples=10,
        stateful_step_count=40,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(4)(lambda: Contest(clock)), settings=limits)
