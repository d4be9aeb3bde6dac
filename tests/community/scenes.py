"""Steps that the tests of this package share."""

from contextlib import contextmanager

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.refusals import Refusal
from competitions import lifecycle, staff
from leaderboard.reveal import reveal
from submissions import merges
from tests.builders import make_user, viewer_for


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.code == code, caught.value.message


def appoint(host, name=None, kind="judge"):
    user = make_user(name)
    staff.add_staff(host, user.username, kind)
    return viewer_for(host, user)


def passer_by(host):
    return viewer_for(host, AnonymousUser())


def finish(host, *others):
    lifecycle.close(host)
    reveal(host)
    for viewer in others:
        viewer.competition.refresh_from_db()


def merge(captain, guest):
    merges.accept_invitation(guest, merges.invite(captain, guest.user.username).pk)


def inbox(viewer):
    return list(viewer.user.notifications.values_list("text", flat=True))


def audited(host, action):
    return list(host.competition.audit_entries.filter(action=action).order_by("pk").values_list("text", flat=True))


class Pages:
    """A browser without scripts on one competition's pages."""

    def __init__(self, viewer):
        self.client, self.base = Client(), viewer.competition.get_absolute_url()
        if viewer.person.is_authenticated:
            self.client.force_login(viewer.user)

    def get(self, path, **options):
        return self.client.get(self.base + path, **options)

    def read(self, path):
        response = self.get(path, follow=True)
        assert response.status_code == 200
        return response.text

    def post(self, path, **fields):
        return self.client.post(self.base + path, fields, headers={"Accept": "application/json"})

    def queries(self, path, **options):
        with CaptureQueriesContext(connection) as captured:
            assert self.get(path, **options).status_code in (200, 304)
        return [query["sql"] for query in captured]
