"""Grading and rescoring, with workers that fail, die and overlap."""

import pytest

import scoring
from competitions import lifecycle, metrics, solutions
from competitions.models import CustomMetric
from leaderboard import reveal
from leaderboard.boards import open_board
from submissions import corrections, grading, leases, queue, quota, rescoring, rulings
from submissions.models import Rescore, Result, Submission
from tests.builders import SOLUTION, join, make_competition, make_user, run_workers, submit, upload
from tests.rules.steps import actions, again, appoint, board, inbox, labelled, public_ids, refused, shown, stored_files

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]
ALL_TEN = SOLUTION.replace(",0,", ",10,")
FRAGILE_METRIC = """
import os

def score(solution, submission, row_id_column_name):
    if 3 in solution[row_id_column_name].tolist() and not os.path.exists({mended!r}):
        raise KeyError("a private label")
    return float(submission["y"].mean())
"""


def break_storage(monkeypatch):
    def unreadable(key):
        raise OSError("The disk is gone.")

    monkeypatch.setattr(grading, "local_path", unreadable)


def test_grading_twice_is_harmless(host):
    entry = submit(join(host, "ann"), 2)
    grading.grade(entry.pk)
    assert (Result.objects.count(), board(host)) == (1, [("ann", 2)])


def test_a_dead_workers_claim_passes_on_when_its_lease_ends(host, clock):
    entry = submit(join(host, "ann"), 2, grade=False)
    with leases.claimed(Submission, entry.pk) as held:
        queue.resend_lost()
        grading.grade(entry.pk)
        assert board(host) == []
        clock.shift(leases.LEASE)
        queue.resend_lost()
        assert not held.exists()
    grading.grade(entry.pk)
    assert board(host) == [("ann", 2)]


def test_a_file_that_kills_workers_becomes_our_fault_and_a_judge_retries_it(host, clock):
    ann, judge = join(host, "ann"), appoint(host)
    entry = submit(ann, 2, grade=False)
    for _ in range(leases.MAX_ATTEMPTS):
        with leases.claimed(Submission, entry.pk):
            clock.shift(leases.LEASE)
        queue.resend_lost()
    grading.grade(entry.pk)
    assert (shown(ann, entry).error_code, shown(ann, entry).fault) == ("our_fault", "")
    assert quota.quota_of(host.competition, ann.team()).left == 5
    assert "our fault" in inbox(host)
    lifecycle.close(host)
    with refused("unscored_submissions"):
        reveal.reveal(judge)
    rulings.retry(judge, entry.pk)
    run_workers()
    reveal.reveal(judge)
    assert board(host) == [("ann", 2)]
    assert "retry" in actions(host)


def test_errors_are_retried_up_to_the_cap_and_a_judge_waives_the_rest(host, monkeypatch):
    entry = submit(join(host), grade=False)
    break_storage(monkeypatch)
    statuses = []
    for _ in range(leases.MAX_ATTEMPTS):
        run_workers()
        statuses.append(shown(host, entry).status)
    assert statuses == ["pending", "pending", "failed"]
    assert shown(host, entry).fault == "OSError: The disk is gone."
    lifecycle.close(host)
    rulings.waive(host, entry.pk)
    reveal.reveal(host)
    assert actions(host)[:2] == ["reveal", "waive"]


def test_a_worker_that_finishes_after_a_waiver_writes_nothing(host, monkeypatch):
    entry, attempt = submit(join(host), grade=False), grading.attempt
    monkeypatch.setattr(grading, "attempt", lambda *job: rulings.waive(host, entry.pk) or attempt(*job))
    grading.grade(entry.pk)
    assert (shown(host, entry).error_code, board(host)) == ("waived", [])


def test_a_metric_that_fails_on_the_private_split_alone_shows_the_team_nothing(tmp_path):
    admin, mended = make_user(admin=True), tmp_path / "mended"
    metric = CustomMetric(name="fragile", title="Fragile", source=FRAGILE_METRIC.format(mended=str(mended)))
    metrics.save_custom_metric(admin, metric)
    host = make_competition(metric="fragile")
    ann = join(host, "ann")
    entry = submit(ann, 2, 3)
    before = shown(ann, entry), open_board(again(ann), "public").version
    assert (before[0].status, before[0].public_score, before[0].error, before[0].fault) == ("scored", 2, None, "")
    assert "a private label" in shown(host, entry).fault
    assert shown(appoint(host), entry).fault == "Scoring failed. An organizer can see why."
    assert [it.pk for it in rulings.unsettled(host.competition)] == [entry.pk]
    mended.touch()
    rulings.retry(host, entry.pk)
    assert shown(ann, entry) == before[0]
    run_workers()
    assert (shown(ann, entry), open_board(again(ann), "public").version, inbox(ann)) == (*before, "")
    assert board(host, "private") == [("ann", 3)]
    assert not rulings.unsettled(host.competition)
    metric.name = "renamed"
    with refused("metric_in_use"):
        metrics.save_custom_metric(admin, metric)


def test_a_rescore_keeps_old_scores_until_it_switches_all_at_once(host, monkeypatch):
    monkeypatch.setattr(rescoring, "TURN_SECONDS", -1)
    ann, bob, eve = join(host, "ann"), join(host, "bob"), join(host, "eve")
    submit(ann, 1, 1)
    submit(bob, 8, 8)
    corrections.set_solution(host, upload(ALL_TEN))
    run_workers()
    assert rescoring.progress(host.competition) == (1, 2)
    assert shown(eve, submit(eve, 4, 4)).public_score == 4
    waiting = submit(ann, 7, 7, grade=False)
    while Rescore.objects.exists():
        assert board(host) == [("ann", 1), ("eve", 4), ("bob", 8)]
        rescoring.work_on(Rescore.objects.get().pk)
    assert board(host) == board(host, "private") == [("bob", 2), ("eve", 6), ("ann", 9)]
    grading.grade(waiting.pk)
    assert board(host) == [("bob", 2), ("ann", 3), ("eve", 6)]
    assert "rescored" in inbox(ann)


def test_a_new_metric_turns_the_order_with_the_scores():
    host = make_competition(labelled([0, 1, 0, 1], {0, 1}))
    submit(join(host, "right"), text=labelled([0, 1, 0, 1]))
    submit(join(host, "wrong"), text=labelled([1, 0, 1, 0]))
    corrections.set_solution(host, metric="accuracy")
    assert (again(host).competition.metric, board(host)) == ("mae", [("right", 0), ("wrong", 1)])
    run_workers()
    assert (again(host).competition.metric, board(host)) == ("accuracy", [("right", 1), ("wrong", 0)])


def test_a_file_that_no_longer_scores_is_marked_and_comes_back(host):
    ann = join(host, "ann")
    entry = submit(ann, 2)
    corrections.set_solution(host, upload(SOLUTION + "5,0,Private\n"))
    run_workers()
    assert (shown(ann, entry).status, shown(ann, entry).public_score, board(host)) == ("failed", None, [])
    assert "no longer scores" in shown(ann, entry).error
    corrections.set_solution(host, upload(ALL_TEN))
    run_workers()
    assert board(host) == [("ann", 8)]


def test_our_fault_during_a_rescore_holds_the_reveal(host, monkeypatch):
    entry = submit(join(host, "ann"), 2)
    corrections.set_solution(host, upload(ALL_TEN))
    lifecycle.close(host)
    with refused("rescoring"):
        reveal.reveal(host)
    break_storage(monkeypatch)
    for _ in range(leases.MAX_ATTEMPTS):
        run_workers()
    with refused("unscored_submissions"):
        reveal.reveal(host)
    monkeypatch.undo()
    rulings.retry(host, entry.pk)
    run_workers()
    assert board(host) == [("ann", 8)]


def test_a_change_of_metric_does_not_undo_a_correction_made_meanwhile(host, monkeypatch):
    submit(join(host, "ann"), 2)
    compile_version = solutions.compile_version

    def interrupted(*arguments):
        monkeypatch.undo()
        corrections.set_solution(again(host), upload(ALL_TEN))
        return compile_version(*arguments)

    monkeypatch.setattr(solutions, "compile_version", interrupted)
    corrections.set_solution(host, metric="mse")
    run_workers()
    assert board(host) == [("ann", 64)]


def test_a_correction_keeps_the_split_whatever_the_share_and_even_from_a_stale_draft():
    host = make_competition(labelled(range(100)), launch=False)
    corrections.set_solution(host, public_share=0.5)
    before = public_ids(host)
    assert len(before) == 50
    assert public_ids(make_competition(labelled(range(100)))) != public_ids(make_competition(labelled(range(100))))
    lifecycle.launch(again(host))
    assert host.competition.launched_at is None
    corrections.set_solution(host, upload(labelled(range(5, 115))), public_share=0.1)
    after = public_ids(host)
    assert (after & set(range(100)), len(after)) == (before, 51)


def test_a_usage_column_moves_no_row_once_teams_have_seen_scores(host):
    swapped = "id,y,Usage\n1,0,Private\n2,0,Public\n3,0,Public\n4,0,Private\n"
    corrections.set_solution(host, upload(swapped))
    submit(join(host))
    files = stored_files(host)
    with refused("split_changed", "2 in all"):
        corrections.set_solution(host, upload(SOLUTION))
    with refused("invalid_solution"):
        corrections.set_solution(host, upload("id,y\n1,x\n"))
    assert (stored_files(host), Rescore.objects.count()) == (files, 0)
    corrections.set_solution(host, upload(swapped.replace("4,0,Private", "4,0,Ignored")))
    run_workers()
    assert public_ids(host) == {2, 3}


def test_a_judge_retries_all_that_failed_through_our_fault(host, monkeypatch):
    def broken(*_):
        raise scoring.MetricFailure("A bug")

    ann = join(host, team_name="Ann")
    bad = submit(ann, text="id,y\n")
    with monkeypatch.context() as patch:
        patch.setattr(scoring.Solution, "evaluate", broken)
        submit(ann, 2, 2)
        submit(ann, 1, 1)
    with refused("forbidden"):
        rulings.retry_all(ann)
    assert rulings.retry_all(host) == 2
    assert rulings.retry_all(host) == 0
    run_workers()
    assert (board(host), shown(ann, bad).status, actions(host).count("retry")) == ([("Ann", 1)], "failed", 1)
