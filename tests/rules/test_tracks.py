"""Events, tracks and clones: competitions that may share a solution."""

import random

import pytest
from django.utils import timezone

from competitions import cloning, data_files, editing, events, joining, lifecycle, solutions, staff
from competitions.models import Competition, Event
from competitions.viewer import view
from leaderboard import reveal
from submissions import corrections, departures, event_tracks
from submissions.models import Rescore
from tests.builders import join, make_competition, make_user, run_workers, submit, upload, viewer_for
from tests.rules.steps import (
    DAY,
    again,
    appoint,
    board,
    clone_of,
    finish,
    labelled,
    make_event,
    public_ids,
    refused,
    stored_files,
)

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]
# Two tasks with the same ids, and labels that mostly agree because most are 0.
TASK, OTHER_TASK = (random.Random(seed).choices([0, 1], [85, 15], k=100) for seed in (1, 2))
LABELS, OTHER_LABELS = labelled(TASK), labelled(OTHER_TASK)
CORRECTED = labelled([1 - TASK[0], *TASK[1:]])


def enter(track, user):
    return joining.join(viewer_for(track, user), accept_rules=True)


def fingerprint(track):
    return solutions.newest(track.competition).fingerprint


def test_separate_tracks_share_nothing_unless_the_event_allows_one_each():
    event, easy, hard = make_event(LABELS, OTHER_LABELS)
    ann = join(easy).user
    enter(hard, ann)
    with refused("one_track_only"):
        events.update_event(event.owner, event, one_track_per_person=True)
    assert not event.one_track_per_person
    departures.leave(viewer_for(hard, ann))
    events.update_event(event.owner, event, one_track_per_person=True)
    with refused("one_track_only"):
        enter(hard, ann)
    finish(easy)
    assert again(hard).competition.state == "open"


def test_an_events_code_opens_its_tracks_and_stays_replaced():
    event, track = make_event(LABELS)
    editing.update_settings(track, access="code")
    ann, old = make_user(), event.join_code
    with refused("not_found"):
        events.view_event(ann, event.slug)
    assert list(events.view_event(ann, event.slug, [old])[1]) == [track.competition]
    joining.renew_join_code(track)
    events.update_event(event.owner, event, title="Renamed from a stale copy")
    assert Event.objects.get().join_code != old
    with refused("not_found"):
        view(ann, track.competition.slug, [old])


def test_tracks_with_one_solution_share_the_split_the_entrants_and_the_reveal():
    _, easy, hard = make_event(LABELS, LABELS)
    assert public_ids(easy) == public_ids(hard)
    ann = join(easy, "ann").user
    with refused("one_track_only"):
        enter(hard, ann)
    departures.expel(easy, "ann", "Probing")
    with refused("not_admitted"):
        enter(hard, ann)
    judge = appoint(easy)
    with refused("staff_cannot_compete"):
        enter(hard, judge.user)
    with refused("shares_solution"):
        event_tracks.remove_track(hard)
    lifecycle.close(easy)
    with refused("not_closed", hard.competition.title):
        reveal.reveal(judge)
    lifecycle.close(hard)
    reveal.reveal(judge)
    assert again(hard).competition.state == "revealed"


def test_linked_tracks_wait_for_the_later_scheduled_reveal(clock):
    _, easy, hard = make_event(LABELS, LABELS)
    for track, days in ((easy, 10), (hard, 20)):
        editing.update_settings(track, reveal_at=timezone.now() + days * DAY)
    for revealed in (0, 2):
        clock.shift(10 * DAY)
        reveal.reveal_when_due()
        assert Competition.objects.exclude(revealed_at=None).count() == revealed


def test_a_running_track_keeps_its_split_when_it_meets_a_draft():
    event, draft = make_event(labelled(TASK, range(50)), launch=False)
    running = make_competition(LABELS, organizer=event.owner)
    before = public_ids(running)
    event_tracks.add_track(running, event)
    assert public_ids(running) == public_ids(draft) == before


def test_a_track_that_takes_anothers_split_keeps_its_own_weights():
    event, first = make_event(labelled([0, 0, 0, 0], {0, 1}))
    weighted = make_competition(None, organizer=event.owner)
    event_tracks.add_track(weighted, event)
    text = "id,y,w,Usage\n0,0,1,Private\n1,0,3,Private\n2,0,1,Public\n3,0,1,Public\n"
    corrections.set_solution(weighted, upload(text), weight_column="w")
    lifecycle.launch(weighted)
    submit(join(weighted, "ann"), text=labelled([0, 4, 0, 0]))
    assert (public_ids(weighted), board(weighted)) == (public_ids(first), [("ann", 3)])


def test_a_refused_track_is_left_as_it_was():
    event, first = make_event(LABELS)
    second = make_competition(LABELS, organizer=event.owner)
    ann = join(first).user
    enter(second, ann)
    submit(viewer_for(second, ann), text=LABELS)

    def state():
        competition = again(second).competition
        return (
            competition.family,
            competition.event,
            competition.solution,
            stored_files(second),
            Rescore.objects.count(),
        )

    before = state()
    with refused("one_track_only"):
        event_tracks.add_track(second, event)
    assert state() == before
    assert second.competition.event is None


def test_a_correction_reaches_linked_tracks_and_needs_a_say_in_each():
    _, easy, hard = make_event(LABELS, LABELS)
    submit(join(hard, "ann"), text=CORRECTED)
    helper = appoint(easy, "organizer")
    with refused("forbidden", "organizes both"):
        corrections.set_solution(helper, upload(CORRECTED))
    corrections.set_solution(helper, metric="rmse")
    assert not Rescore.objects.exists()
    corrections.set_solution(easy, upload(CORRECTED))
    run_workers()
    assert board(hard) == board(hard, "private") == [("ann", 0)]
    assert (again(easy).competition.metric, again(hard).competition.metric) == ("rmse", "mae")
    assert public_ids(easy) == public_ids(hard)


@pytest.mark.parametrize("track_first", [True, False])
def test_a_cloned_track_with_another_task_leaves_the_original_alone(track_first):
    event, easy = make_event(LABELS)
    before, hard = fingerprint(easy), clone_of(easy)
    steps = [lambda: event_tracks.add_track(hard, event), lambda: corrections.set_solution(hard, upload(OTHER_LABELS))]
    for step in steps if track_first else reversed(steps):
        step()
    assert fingerprint(easy) == before != fingerprint(hard)
    lifecycle.launch(hard)
    ann = join(easy)
    assert enter(hard, ann.user)
    finish(easy)
    assert submit(ann, text=LABELS).kind == "late"


def test_a_draft_track_holds_up_no_reveal_and_is_a_clone_from_then_on():
    event, spring = make_event(LABELS)
    ann, autumn = join(spring), clone_of(spring)
    event_tracks.add_track(autumn, event)
    finish(spring)
    assert again(autumn).competition.revealed_at is None
    with refused("closed"):
        submit(ann, text=LABELS)
    before = fingerprint(spring)
    corrections.set_solution(autumn, upload(CORRECTED))
    assert (fingerprint(spring), public_ids(spring)) == (before, public_ids(autumn))
    lifecycle.launch(autumn)
    finish(autumn)
    assert submit(ann, text=LABELS).kind == "late"


def test_a_clone_has_the_settings_staff_data_and_split_but_no_teams():
    host = make_competition(LABELS, daily_limit=3, rules="Be kind.")
    judge = appoint(host)
    data_files.add_file(host, upload("a\n1\n", "train.csv"))
    submit(join(host), text=LABELS)
    corrections.set_solution(host, upload(CORRECTED))
    copy = clone_of(host)
    new = copy.competition
    assert (new.state, new.daily_limit, new.rules, new.teams.count()) == ("draft", 3, "Be kind.", 0)
    assert (new.join_code, new.seed) != (host.competition.join_code, host.competition.seed)
    assert [file.name for file in data_files.files_for(viewer_for(copy, judge.user))] == [
        "sample_submission.csv",
        "train.csv",
    ]
    assert (fingerprint(copy), public_ids(copy)) == (fingerprint(host), public_ids(host))


def test_only_a_clone_with_the_solution_stops_late_scoring(host):
    ann = join(host)
    finish(host)
    clone_of(host, with_data=False)
    assert submit(ann).kind == "late"
    copy = clone_of(host)
    with refused("closed", "no late submissions"):
        submit(ann)
    editing.delete_competition(copy)
    assert submit(ann).kind == "late"


def test_a_draft_and_its_clone_keep_one_split():
    host = make_competition(LABELS, launch=False)
    copy = clone_of(host)
    corrections.set_solution(copy, upload(CORRECTED))
    assert public_ids(copy) == public_ids(host)


def test_a_clone_is_not_revealed_before_its_original(host, clock):
    clock.shift(1)
    copy = clone_of(host, launch=True)
    lifecycle.close(copy)
    with refused("original_not_revealed", host.competition.title):
        reveal.reveal(copy)
    finish(host)
    reveal.reveal(copy)


def test_the_originals_staff_do_not_compete_in_its_clone(host):
    copy = clone_of(host, launch=True)
    with refused("staff_cannot_compete"):
        enter(copy, appoint(host).user)
    with refused("competes"):
        staff.add_staff(host, join(copy).user.username, "organizer")


def test_a_clone_that_fails_half_way_leaves_nothing(host, monkeypatch):
    def full_disk(*_):
        raise OSError

    monkeypatch.setattr(cloning, "copy_to", full_disk)
    with pytest.raises(OSError):
        clone_of(host)
    assert Competition.objects.count() == 1


def test_late_scoring_stops_while_the_same_labels_run_again_without_a_clone():
    host = make_competition(LABELS)
    ann = join(host)
    finish(host)
    make_competition(organizer=host.user)
    assert submit(ann, text=LABELS).kind == "late"
    next_term = make_competition(LABELS, organizer=host.user)
    with refused("closed", "no late submissions"):
        submit(ann, text=LABELS)
    finish(next_term)
    assert submit(ann, text=LABELS).kind == "late"


def test_nobody_competes_in_a_clone_and_its_original_at_once(host):
    ann, copy = join(host), clone_of(host, launch=True)
    with refused("one_track_only", host.competition.title):
        enter(copy, ann.user)
    with refused("one_track_only", "Next term"):
        enter(host, join(copy).user)
    finish(host)
    enter(copy, ann.user)
