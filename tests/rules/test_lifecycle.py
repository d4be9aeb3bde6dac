from datetime import timedelta

import pytest
from django.utils import timezone

from competitions import data_files, editing, lifecycle
from competitions.models import Competition
from competitions.viewer import view
from leaderboard import ceremony, reveal
from leaderboard.reranking import rulings_since_reveal
from submissions import corrections, grading, intake, picks, rulings
from submissions.models import Arrival
from tests.builders import SOLUTION, join, make_competition, make_user, predictions, run_workers, submit, upload
from tests.rules.steps import DAY, HOUR, actions, again, appoint, board, finish, inbox, refused, shown, stored_files

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


def test_states_follow_the_clock(clock):
    start = timezone.now() + DAY
    host = make_competition(launch=False, starts_at=start, ends_at=start + DAY)
    assert host.competition.state == "draft"
    lifecycle.launch(host)
    ann = join(host)
    with refused("not_open", "2 Mar 2027, 12:00 UTC"):
        submit(ann)
    states = []
    for moment in (start - timedelta(microseconds=1), start, start + DAY - timedelta(microseconds=1), start + DAY):
        clock.move_to(moment)
        states.append(host.competition.state)
    assert states == ["scheduled", "open", "open", "closed"]
    reveal.reveal(host)
    assert host.competition.state == "revealed"


def test_launch_needs_a_solution_and_a_sample_that_scores():
    host = make_competition(solution=None)
    with refused("not_ready", "Upload the solution"):
        lifecycle.launch(host)
    corrections.set_solution(host, upload(SOLUTION))
    data_files.add_file(host, upload("id,y\n1,5\n", "sample_submission.csv"))
    with refused("not_ready", "sample_submission.csv does not score"):
        lifecycle.launch(host)
    data_files.remove_file(host, "sample_submission.csv")
    lifecycle.launch(host)
    with refused("already_launched"):
        lifecycle.launch(host)


def test_the_deadline_moves_until_the_reveal_and_never_into_the_past(host):
    ann = join(host)
    with refused("invalid", "past"):
        editing.update_settings(host, ends_at=timezone.now() - timedelta(minutes=1))
    lifecycle.close(host)
    editing.update_settings(host, ends_at=timezone.now() + DAY)
    assert host.competition.state == "open"
    assert "The deadline is now 2 Mar 2027, 12:00 UTC" in inbox(ann)
    finish(host)
    with refused("revealed"):
        editing.update_settings(host, ends_at=timezone.now() + DAY)


def test_refused_settings_leave_no_trace_on_the_viewer(host):
    title, close = host.competition.title, host.competition.ends_at
    with refused("invalid"):
        editing.update_settings(host, title="New", time_zone="Mars/Olympus", ends_at=close + DAY)
    assert (host.competition.title, host.competition.time_zone, host.competition.ends_at) == (title, "UTC", close)


def test_late_uploads_are_scored_marked_and_stay_late_when_the_deadline_moves(host):
    ann = join(host, team_name="Ann")
    submit(ann, 5, 5)
    lifecycle.close(host)
    version = again(host).competition.public_version
    late = submit(ann, 1, 1)
    assert (shown(ann, late).late, shown(ann, late).public_score) == (True, 1)
    assert again(host).competition.public_version == version
    editing.update_settings(host, ends_at=timezone.now() + DAY)
    with refused("cannot_be_final"):
        picks.set_pick(ann, late.pk, True)
    submit(ann, 6, 6)
    assert board(host) == board(host, "private") == [("Ann", 5)]


def test_an_upload_received_in_time_is_ranked_even_if_the_reveal_overtakes_it(host, clock, monkeypatch):
    ann, announce = join(host, team_name="Ann"), Arrival.objects.create

    def overtaken(**fields):
        clock.shift(1)
        finish(host)
        return announce(**fields)

    monkeypatch.setattr(Arrival.objects, "create", overtaken)
    assert submit(ann, 2, 3).kind == "entry"
    assert board(host, "private") == [("Ann", 3)]
    assert set(host.competition.standings.values_list("final_rank", flat=True)) == {1}
    assert "overtook a file of “Ann”" in rulings_since_reveal(again(host).competition)[0].text


def test_pausing_stops_uploads(host):
    ann = join(host)
    editing.update_settings(host, paused=True)
    with refused("paused"):
        submit(ann)
    editing.update_settings(host, paused=False)
    assert submit(ann).status == "scored"
    assert actions(host).count("settings") == 2


def test_a_judge_reveals_once_after_the_close_and_that_freezes_the_results(host):
    judge, ann = appoint(host), join(host)
    entry = submit(ann)
    with refused("not_closed"):
        reveal.reveal(judge)
    lifecycle.close(host)
    with refused("forbidden"):
        reveal.reveal(ann)
    reveal.reveal(judge)
    with refused("already_revealed"):
        reveal.reveal(judge)
    # `host` still holds the competition as it was before the reveal.
    with refused("revealed"):
        corrections.set_solution(host, metric="rmse")
    with refused("revealed"):
        corrections.set_solution(host, upload(SOLUTION))
    with refused("revealed"):
        rulings.invalidate(judge, entry.pk, "Too late")


def test_the_reveal_waits_for_on_time_submissions_only(host):
    ann = join(host)
    entry = submit(ann, grade=False)
    lifecycle.close(host)
    submit(ann, grade=False)
    with refused("unscored_submissions", "1 on-time submission "):
        reveal.reveal(host)
    grading.grade(entry.pk)
    reveal.reveal(host)


def test_the_reveal_waits_for_a_file_that_is_being_stored_but_not_for_a_dead_process(host, clock):
    Arrival.objects.create(competition=host.competition, due_at=timezone.now() + intake.ARRIVAL_LEASE)
    clock.shift(1)
    lifecycle.close(host)
    with refused("unscored_submissions"):
        reveal.reveal(host)
    clock.shift(intake.ARRIVAL_LEASE)
    reveal.reveal(host)


def test_a_scheduled_reveal_waits_for_its_time_and_for_the_workers(clock):
    close = timezone.now() + HOUR
    host = make_competition(ends_at=close, reveal_at=close + 14 * DAY)
    submit(join(host))
    states = []
    for step in (
        lambda: clock.move_to(close + 13 * DAY),
        lambda: (corrections.set_solution(host, metric="rmse"), clock.shift(DAY)),
        run_workers,
    ):
        step()
        reveal.reveal_when_due()
        states.append(again(host).competition.state)
    assert states == ["closed", "closed", "revealed"]
    assert actions(host)[0] == "reveal"


def test_a_reveal_that_is_scheduled_for_the_close_lets_the_last_uploads_in_first(clock):
    close = timezone.now() + HOUR
    host = make_competition(ends_at=close, reveal_at=close)
    for step, state in (HOUR, "closed"), (reveal.AFTER_THE_RUSH, "revealed"):
        clock.shift(step)
        reveal.reveal_when_due()
        assert again(host).competition.state == state


def test_a_ceremony_tells_nothing_of_the_private_order_unlogged(host):
    ann, bob, judge = join(host), join(host), appoint(host)
    submit(ann, 1, 2)
    submit(bob, 2, 1)
    for order in [ann.team_id, bob.team_id], [bob.team_id, ann.team_id]:
        with refused("not_closed"):
            ceremony.finish(judge, order)
    lifecycle.close(host)
    with refused("results_changed"):
        ceremony.finish(again(judge), [ann.team_id, bob.team_id])
    assert actions(host)[0] == "private_seen"


def test_deleting_takes_every_row_and_file(django_capture_on_commit_callbacks):
    host = make_competition(launch=False)
    data_files.add_file(host, upload("a,b\n1,2\n", "train.csv"))
    intake.submit_trial(host, upload(predictions(1, 1)), benchmark="Zeros")
    run_workers()
    corrections.set_solution(host, metric="rmse")
    stale = again(host)
    assert stored_files(host)
    with django_capture_on_commit_callbacks(execute=True):
        editing.delete_competition(host)
    assert not Competition.objects.exists()
    assert not stored_files(host)
    with refused("not_found"):
        editing.update_settings(stale, title="Gone")


def test_a_competition_with_teams_is_not_deleted(host):
    join(host)
    with refused("has_teams"):
        editing.delete_competition(host)
    assert view(make_user(), host.competition.slug).competition.state == "open"
