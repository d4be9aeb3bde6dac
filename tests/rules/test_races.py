"""Two requests at once, in real threads and transactions. Each test fails without its lock or guard."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts.refusals import Refusal
from competitions import joining, lifecycle
from leaderboard import reveal
from submissions import corrections, grading, intake, merges, rescoring, rulings
from submissions.models import Rescore, Submission
from tests.builders import SOLUTION, join, make_competition, make_user, submit, upload, viewer_for
from tests.rules.steps import again, board, labelled, make_event

pytestmark = pytest.mark.django_db(transaction=True)
# Long enough for the second request to finish, unless it has to wait for the first.
HEAD_START = 0.4


@pytest.fixture
def race(monkeypatch):
    """Stop `first` just before it calls `step`, let `second` run as far as it can, and return both outcomes."""

    def outcome(request):
        try:
            request()
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()
        return "done"

    def run(first, second, module, step):
        original, stopped, second_ended = getattr(module, step), threading.Event(), threading.Event()

        def stop_once(*arguments, **options):
            if not stopped.is_set():
                stopped.set()
                second_ended.wait(HEAD_START)
            return original(*arguments, **options)

        monkeypatch.setattr(module, step, stop_once)
        with ThreadPoolExecutor(2) as threads:
            one = threads.submit(outcome, first)
            assert stopped.wait(20), one.result()
            two = threads.submit(outcome, second)
            two.add_done_callback(lambda _: second_ended.set())
        return one.result(), two.result()

    return run


def sending(viewer):
    own = again(viewer)
    return lambda: submit(own, grade=False)


def test_two_uploads_for_the_last_slot(race):
    ann = join(make_competition(daily_limit=1))
    assert race(sending(ann), sending(ann), intake, "_enter") == ("done", "quota_exceeded")
    assert Submission.objects.count() == 1


def test_a_merge_counts_an_upload_that_is_being_entered(race):
    host = make_competition(total_limit=1)
    ann, bob = join(host), join(host, "bob")
    submit(ann)
    invitation = merges.invite(ann, "bob")
    outcomes = race(sending(bob), lambda: merges.accept_invitation(bob, invitation.pk), intake, "_enter")
    assert outcomes == ("done", "too_many_submissions")


def test_a_merge_carries_over_an_upload_that_is_being_entered(race):
    host = make_competition()
    ann, bob = join(host), join(host, "bob")
    invitation = merges.invite(ann, "bob")
    outcomes = race(sending(bob), lambda: merges.accept_invitation(bob, invitation.pk), intake, "_enter")
    assert outcomes == ("done", "done")
    assert Submission.objects.get().team_id == ann.team_id


def test_the_reveal_waits_for_an_upload_that_is_being_stored(race):
    host = make_competition()
    outcomes = race(sending(join(host)), lambda: (lifecycle.close(host), reveal.reveal(host)), intake, "storing")
    assert outcomes == ("done", "unscored_submissions")
    assert Submission.objects.get().kind == "entry"


def test_a_retry_cannot_slip_in_under_the_reveal(race):
    host = make_competition()
    entry, judge = submit(join(host), text="refused"), again(host)
    lifecycle.close(host)
    outcomes = race(lambda: reveal.reveal(host), lambda: rulings.retry(judge, entry.pk), reveal, "check_ready")
    assert outcomes == ("done", "revealed")


def test_two_invitations_for_the_last_seat(race):
    host = make_competition(max_team_size=2)
    ann, bob, eve = join(host), join(host, "bob"), join(host, "eve")
    for_bob, for_eve = merges.invite(ann, "bob"), merges.invite(ann, "eve")
    accepting = lambda: merges.accept_invitation(bob, for_bob.pk), lambda: merges.accept_invitation(eve, for_eve.pk)
    assert race(*accepting, merges, "_absorb") == ("done", "team_full")
    assert ann.team().memberships.count() == 2


@pytest.mark.parametrize("step", ["attempt", "_record"])
def test_grading_against_a_version_switch_leaves_no_old_score(race, step):
    host = make_competition()
    submit(join(host, "ann"), 1, 1)
    entry = submit(join(host, "bob"), 2, 2, grade=False)
    corrections.set_solution(host, upload(SOLUTION.replace(",0,", ",10,")))
    rescore = Rescore.objects.get()
    race(lambda: grading.grade(entry.pk), lambda: rescoring.work_on(rescore.pk), grading, step)
    assert board(host) == board(host, "private") == [("bob", 8), ("ann", 9)]


def test_two_workers_see_each_others_scores_for_one_team(race):
    ann = join(make_competition(), "ann")
    worse, better = submit(ann, 5, grade=False), submit(ann, 1, grade=False)
    race(lambda: grading.grade(worse.pk), lambda: grading.grade(better.pk), grading, "announce_results")
    version = again(ann).competition.public_version
    assert (board(ann), version) == ([("ann", 1)], ann.competition.public_version + 2)


def test_joining_two_exclusive_tracks_at_once(race):
    _, easy, hard = make_event(labelled(range(9)), labelled(range(8)), one_track_per_person=True)
    ann = make_user()
    here, there = viewer_for(easy, ann), viewer_for(hard, ann)
    # This request began before its competition became a track.
    there.competition.event_id = None
    joins = lambda: joining.join(here, accept_rules=True), lambda: joining.join(there, accept_rules=True)
    assert race(*joins, joining, "found_team") == ("done", "one_track_only")
