"""The analysis follows the results, survives lost messages and workers, and gives nothing away."""

from contextlib import suppress
from datetime import timedelta

import numpy as np
import pytest
import time_machine
from django.core.files.storage import default_storage
from django.utils import timezone

from competitions import lifecycle
from competitions.models import CustomMetric
from leaderboard import standings
from leaderboard.analysis import estimates, extracts, schedule, work
from leaderboard.analysis.models import Analysis, Extract
from submissions import corrections, merges, picks, rulings
from tests.builders import make_competition, run_workers, submit, upload
from tests.uncertainty.contests import CUSTOM_MAE
from tests.uncertainty.rounds import PUBLIC_ROWS, TRUTH, analyse, as_file, board_of, finish, guesses, play, solution

pytestmark = pytest.mark.django_db


@pytest.fixture
def large(monkeypatch):
    """No reader does the work, as in a large competition."""
    monkeypatch.setattr(work, "READER_TEAMS", 0)


def kept(part):
    return set(Extract.objects.filter(part=part).values_list("sha256", flat=True))


def test_a_small_board_is_complete_at_the_reveal_without_any_worker(django_assert_max_num_queries):
    host, _ = play()
    assert not Extract.objects.exists()
    finish(host)
    first, second, third = board_of(host)[:]
    assert (first.rank_low, first.rank_high, first.close_to, second.close_to) == (1, 2, 2, 1)
    assert (third.rank_low, third.rank_high, third.chance_of_first, third.close_to) == (3, 3, 0, None)
    assert first.chance_of_first + second.chance_of_first == pytest.approx(1)
    assert first.score_low < first.score < first.score_high == round(first.score_high, 5)
    with django_assert_max_num_queries(7):
        assert board_of(host)[1:2] == [second]
    assert [board_of(host).row_of(second.team_id)] == board_of(host).search(second.team, 5) == [second]
    assert board_of(host, "public")[:][0].rank_low is None


def test_a_large_board_fills_in_later_under_a_new_version(large):
    host, _ = play()
    finish(host)
    before, public = board_of(host), board_of(host, "public").version
    assert before.certainty is None and before[:][0].rank_low is None
    version = before.version
    analyse()
    assert board_of(host)[:][0].rank_low == 1 and board_of(host).version != version
    assert board_of(host, "public").version == public
    assert Analysis.objects.get().due_at is None


def test_statistics_are_kept_for_the_picks_alone():
    host, (team, *_) = play(final_picks=1)
    worse = submit(team, text=as_file(guesses(9, 7)))
    analyse()
    assert len(kept("private")) == 3 and worse.sha256 not in kept("private")
    picks.set_pick(team, worse.pk, True)
    analyse()
    assert len(kept("private")) == 3 and worse.sha256 in kept("private")
    assert board_of(host).row_of(team.team_id).rank_low == 3


def test_estimates_follow_a_rescore_and_a_disqualification(large):
    host, teams = play()
    lifecycle.close(host)
    analyse()
    corrections.set_solution(host, upload(solution(guesses(2, 3) + 0.01)))
    run_workers()
    assert board_of(host)[:][0].rank_low is None
    analyse()
    leader = board_of(host)[:][0]
    assert (leader.team_id, leader.chance_of_first) == (teams[2].team_id, 1)
    assert set(Extract.objects.values_list("solution", flat=True)) == {host.competition.solution_id}
    rulings.disqualify(host, leader.team_id, "Had the labels.")
    assert board_of(host)[:][0].rank_low is None
    analyse()
    assert sum(row.chance_of_first for row in board_of(host)[:]) == pytest.approx(1)


def test_estimates_follow_a_merge():
    host, teams = play()
    assert [row.rank_high for row in board_of(host)[:]] == [2, 2, 3]
    merges.accept_invitation(teams[1], merges.invite(teams[0], teams[1].user.username).pk)
    assert [(row.rank_high, row.chance_of_first) for row in board_of(host)[:]] == [(1, 1), (2, 0)]


def test_a_late_submission_leaves_the_final_intervals_in_place(large):
    host, teams = play()
    finish(host)
    analyse()
    rows = board_of(host)[:]
    submit(teams[2], text=as_file(TRUTH))
    assert board_of(host)[:] == rows and Analysis.objects.get().due_at is None


def test_work_begun_before_a_change_is_not_stored_after_it(large, monkeypatch):
    host, teams = play()
    finish(host)
    rank_teams = estimates.rank_teams
    with monkeypatch.context() as patch:
        patch.setattr(
            estimates, "rank_teams", lambda *a: rulings.disqualify(host, teams[0].team_id, "x") or rank_teams(*a)
        )
        analyse()
    assert not Analysis.objects.get().current
    analyse()
    assert [row.rank_high for row in board_of(host)[:]] == [1, 2]


def test_the_sweep_resends_a_lost_message_and_notices_the_deadline(monkeypatch):
    host, _ = play()
    sent = []
    monkeypatch.setattr(schedule, "send", sent.append)
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        monkeypatch.setattr("submissions.leases.queue_length", lambda queue: 0)
        schedule.sweep()
        analyse()
        schedule.sweep()
    assert len(sent) == 1 and not Analysis.objects.get().current
    with time_machine.travel(host.competition.ends_at):
        schedule.sweep()
        analyse()
        schedule.sweep()
    assert len(sent) == 2 and Analysis.objects.get().current


def test_the_sweep_leaves_an_outdated_draft_alone():
    host = make_competition(launch=False)
    analyse()
    with time_machine.travel(host.competition.ends_at):
        schedule.sweep()
    assert Analysis.objects.get().due_at is None


def test_a_lost_file_costs_only_its_own_team_the_intervals():
    host, teams = play()
    default_storage.delete(teams[1].team().submissions.get().key)
    finish(host)
    board = board_of(host)
    assert [row.team_id for row in board[:] if row.rank_low is None] == [teams[1].team_id]
    assert board.certainty.teams_failed == 1


def test_a_file_that_keeps_stopping_the_worker_is_given_up_until_a_rebuild(large, monkeypatch):
    host, teams = play()
    finish(host)
    poison, read = teams[2].team().submissions.get().sha256, extracts._read
    with monkeypatch.context() as patch:
        patch.setattr(extracts, "_read", lambda *a: 1 / 0 if a[1].sha256 == poison else read(*a))
        for _ in range(12):
            Analysis.objects.update(claim=None)
            with suppress(ZeroDivisionError):
                analyse()
    assert [row.rank_low for row in board_of(host)[:]] == [1, 1, None]
    standings.rebuild(host.competition)
    analyse()
    assert [row.rank_low for row in board_of(host)[:]] == [1, 1, 3]


def test_rows_are_resampled_for_the_leaders_after_the_close(monkeypatch):
    monkeypatch.setattr(estimates, "LEADING_TEAMS", 2)
    host, _ = play(metric="median_absolute_error")
    analyse()
    assert not kept("private") and board_of(host, "public").noise
    finish(host)
    board = board_of(host)
    assert [bool(row.rank_low) for row in board[:]] == [True, True, False] and board.certainty.leading_teams == 2


@pytest.mark.slow
def test_a_custom_metric_is_resampled_by_the_worker_alone():
    CustomMetric.objects.create(name="own", title="Own", source=CUSTOM_MAE, higher_is_better=False)
    host, _ = play((0.5, 2), metric="own")
    finish(host)
    assert board_of(host).certainty is None
    while Analysis.objects.get().due_at:
        analyse()
    assert [row.chance_of_first for row in board_of(host)[:]] == [1, 0]


def test_what_competitors_see_does_not_depend_on_private_labels():
    seen = []
    for truth in TRUTH, np.where(np.arange(len(TRUTH)) < PUBLIC_ROWS, TRUTH, guesses(2, 3)):
        host, _ = play(truth=truth)
        analyse()
        board_of(host)
        lifecycle.close(host)
        analyse()
        seen.append((board_of(host, "public").noise, host.competition.public_version))
    assert seen[0] == seen[1]
    assert 0.05 < seen[0][0] == float(f"{seen[0][0]:.2g}") < 0.5
