from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from competitions.models import Competition
from tests.builders import make_user

BERLIN_GOES_BACK = datetime(2031, 10, 26, 1, tzinfo=UTC)


@pytest.mark.parametrize("minutes_after", [-60, 59, -7 * 24 * 60 + 30])
def test_suggested_dates_avoid_the_hour_that_comes_twice(site_in_process, visit, minutes_after):
    with time_machine.travel(now := BERLIN_GOES_BACK + timedelta(minutes=minutes_after)):
        organizer = visit(site_in_process, timezone_id="Europe/Berlin").sign_in(make_user(organizer=True))
        organizer.go("/competitions/new/")
        organizer.fill(title="Autumn")
        organizer.press("Create the draft")
    competition = Competition.objects.get()
    assert now - timedelta(hours=2) <= competition.starts_at <= now
    assert abs(competition.ends_at - now - timedelta(days=7)) < timedelta(hours=3)
