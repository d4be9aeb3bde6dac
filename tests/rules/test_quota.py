from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from competitions import editing, lifecycle
from submissions import corrections, dashboard, quota, rulings, searching
from tests.builders import SOLUTION, join, make_competition, run_workers, submit, upload
from tests.rules.steps import DAY, HOUR, actions, again, refused, shown, stored_files

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]
BAD = "id,y\n1,0\n"


def left(viewer):
    found = quota.quota_of(again(viewer).competition, viewer.team())
    return found.left, found.resets_at


def utc(*parts):
    return datetime(2027, *parts, tzinfo=UTC)


def test_pending_and_scored_count_and_refused_files_do_not(host):
    ann = join(host)
    submit(ann)
    submit(ann, grade=False)
    assert submit(ann, text=BAD).status == "failed"
    assert left(ann) == (3, utc(3, 2))
    for _ in range(3):
        submit(ann, grade=False)
    files = stored_files(host)
    with refused("quota_exceeded", "daily limit of 5. More come on 2 Mar 2027, 00:00 UTC") as caught:
        submit(ann)
    assert (caught.value.status, caught.value.retry_after) == (429, 12 * 3600)
    assert stored_files(host) == files
    assert not host.competition.arrivals.exists()


@pytest.mark.parametrize(
    ("zone", "midnight", "hours"),
    [
        ("Europe/Berlin", utc(3, 27, 23), 23),
        ("Europe/Berlin", utc(10, 30, 22), 25),
        ("America/New_York", utc(3, 14, 5), 23),
        # Havana's clocks change at midnight itself, which it skips in spring and has twice in autumn.
        ("America/Havana", utc(3, 14, 5), 23),
        ("America/Havana", utc(11, 7, 4), 25),
    ],
)
def test_the_day_ends_at_local_midnight_across_a_clock_change(clock, zone, midnight, hours):
    ann = join(make_competition(time_zone=zone, daily_limit=1, ends_at=utc(12, 1)))
    next_midnight, second = midnight + hours * HOUR, timedelta(seconds=1)
    for moment in (midnight - second, midnight):
        clock.move_to(moment)
        submit(ann, grade=False)
    assert left(ann) == (0, next_midnight)
    clock.move_to(next_midnight - second)
    with refused("quota_exceeded"):
        submit(ann)
    clock.move_to(next_midnight)
    assert left(ann) == (1, next_midnight + DAY)


def test_hourly_and_total_limits(clock):
    ann, start = join(make_competition(hourly_limit=2, total_limit=3)), timezone.now()
    submit(ann)
    clock.shift(HOUR / 2)
    submit(ann)
    assert left(ann) == (0, start + HOUR)
    with refused("quota_exceeded", "hourly"):
        submit(ann)
    clock.shift(HOUR / 2)
    submit(ann)
    assert left(ann) == (0, None)
    clock.shift(DAY)
    with refused("quota_exceeded", "total limit of 3. No more will come."):
        submit(ann)


def test_grants_are_spent_only_past_a_limit_and_only_once(clock):
    host = make_competition(daily_limit=1)
    ann = join(host)
    rulings.grant_submissions(host, ann.team_id, 2)
    assert actions(host)[0] == "grant"
    submit(ann)
    submit(ann, text=BAD)
    submit(ann)
    assert left(ann)[0] == 1
    clock.shift(DAY)
    assert left(ann)[0] == 2
    submit(ann)
    submit(ann)
    with refused("quota_exceeded"):
        submit(ann)


def test_late_uploads_have_a_limit_of_their_own():
    host = make_competition(daily_limit=1, late_daily_limit=1)
    ann = join(host)
    submit(ann)
    lifecycle.close(host)
    assert submit(ann).kind == "late"
    with refused("quota_exceeded", "late daily"):
        submit(ann)
    editing.update_settings(host, late_daily_limit=0)
    with refused("closed"):
        submit(ann)


def test_refused_files_have_a_rate_cap(host, clock, monkeypatch):
    monkeypatch.setattr(quota, "MAX_REFUSED_PER_HOUR", 2)
    ann = join(host)
    for _ in range(2):
        submit(ann, text=BAD)
    with refused("too_many_failures"):
        submit(ann)
    clock.shift(HOUR)
    assert submit(ann).status == "scored"


def test_files_that_a_correction_broke_do_not_fill_the_rate_cap(host, monkeypatch):
    monkeypatch.setattr(quota, "MAX_REFUSED_PER_HOUR", 1)
    ann = join(host)
    submit(ann)
    corrections.set_solution(host, upload(SOLUTION + "5,0,Private\n"))
    run_workers()
    assert submit(ann, text="id,y\n1,0\n2,0\n3,0\n4,0\n5,0\n").status == "scored"


def test_a_repeated_request_is_one_submission_and_a_repeated_file_says_so():
    host = make_competition(daily_limit=2)
    ann = join(host)
    first, twin = submit(ann, idempotency_key="k"), submit(ann)
    assert (shown(ann, first).duplicate_of, shown(ann, twin).duplicate_of) == (None, first.pk)
    assert submit(join(host)).duplicate_of is None
    lifecycle.close(host)
    files = stored_files(host)
    assert submit(ann, idempotency_key="k") == first
    with refused("idempotency_key_reused"):
        submit(ann, 7, idempotency_key="k")
    assert stored_files(host) == files


def test_the_dashboard_counts_the_queue_and_the_errors(host, clock):
    ann, bob = join(host, "ann"), join(host, "bob")
    failed = [submit(ann, text=BAD), submit(ann, text=BAD)]
    pending = submit(bob, grade=False)
    clock.shift(90)
    desk = dashboard.dashboard(host)
    assert (desk.teams, desk.submissions, desk.queue_length, desk.oldest_wait_seconds) == (2, 3, 1, 90)
    assert [(error.code, error.count) for error in desk.common_errors] == [(failed[0].result.error_code, 2)]
    assert [period.count for period in desk.over_time] == [3]
    assert set(searching.filter_submissions(host, status="failed", team=ann.team_id)) == set(failed)
    assert list(searching.filter_submissions(host, search="BOB")) == [pending]
