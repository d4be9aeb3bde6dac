"""A longer list takes no more queries."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.tokens import create_token
from competitions import data_files, events, joining, staff, teams
from submissions import event_tracks, merges
from tests.api.calls import Api
from tests.builders import make_competition, make_user, submit, upload, viewer_for

pytestmark = pytest.mark.django_db

COMPETITOR_LISTS = (
    *("competitions/", "events/", "me/tokens/", "me/notifications/", "./files/", "./submissions/", "./invitations/"),
    *("./teams/looking/", "./leaderboard/"),
)
ORGANIZER_LISTS = (
    *("./submissions/", "./submissions/unsettled/", "./teams/", "./staff/", "./join-requests/", "./audit-log/"),
    *("./leaderboard/?board=private", "site/users/", "site/competitions/"),
)


def test_lists_make_a_fixed_number_of_queries():
    host = make_competition(access="approval", organizer=make_user(admin=True))

    def apply():
        viewer = viewer_for(host, make_user())
        joining.join(viewer, accept_rules=True)
        return viewer

    def admit():
        applicant = apply()
        joining.decide_request(host, applicant.user.username, approve=True)
        return viewer_for(host, applicant.user)

    def add_one_of_everything():
        apply()
        rival = admit()
        teams.update_team(rival, looking=True)
        merges.invite(rival, ada.user.username)
        submit(rival)
        submit(rival, grade=False)
        submit(ada)
        create_token(ada.user, "another")
        staff.add_staff(host, make_user().username, "judge")
        data_files.add_file(host, upload("x\n1\n", f"{rival.user}.csv"))
        other = make_competition()
        event_tracks.add_track(other, events.create_event(other.user, title="Event"))

    def measure(api, path):
        with CaptureQueriesContext(connection) as queries:
            rows = len(api.get(path)["results"])
        return rows, len(queries)

    ada = admit()
    lists = [(Api(ada), path) for path in COMPETITOR_LISTS] + [(Api(host), path) for path in ORGANIZER_LISTS]
    add_one_of_everything()
    short = [measure(*it) for it in lists]
    add_one_of_everything()
    add_one_of_everything()
    for (api, path), (rows_before, queries_before) in zip(lists, short, strict=True):
        rows, queries = measure(api, path)
        assert rows > rows_before > 0, path
        assert queries <= queries_before, path
