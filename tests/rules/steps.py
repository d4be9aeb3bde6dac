"""Steps and checks that several tests of the rules share."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from accounts.refusals import Refusal
from competitions import cloning, events, lifecycle, solutions, staff
from competitions.viewer import view
from leaderboard import reveal
from leaderboard.boards import open_board
from submissions import event_tracks, history, merges
from tests.builders import make_competition, make_user, viewer_for

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@contextmanager
def refused(code, saying=""):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.code == code, caught.value.message
    assert saying in caught.value.message


def again(viewer):
    """The same person's next request."""
    return view(viewer.person, viewer.competition.slug)


def board(viewer, name="public"):
    return [(row.team, row.score) for row in open_board(again(viewer), name, preview=True)[:]]


def shown(viewer, submission):
    return history.show_one(again(viewer), submission.pk)


def actions(host):
    return list(host.competition.audit_entries.values_list("action", flat=True))


def inbox(viewer):
    return " ".join(viewer.user.notifications.values_list("text", flat=True))


def stored_files(host):
    folder = str(host.competition.uid)
    return set(default_storage.listdir(folder)[1]) if default_storage.exists(folder) else set()


def appoint(host, kind="judge", user=None):
    user = user or make_user()
    staff.add_staff(host, user.username, kind)
    return viewer_for(host, user)


def merge(captain, guest):
    return merges.accept_invitation(guest, merges.invite(captain, guest.user.username).pk)


def finish(host):
    lifecycle.close(host)
    reveal.reveal(host)


def clone_of(host, launch=False, **options):
    now = timezone.now()
    copy = cloning.clone(host, title="Next term", starts_at=now - HOUR, ends_at=now + 30 * DAY, **options)
    if launch:
        lifecycle.launch(copy)
    return copy


def labelled(targets, public=None):
    """A solution with ids from 0. `public` holds the public ids; without it there is no Usage column."""
    if public is None:
        return "id,y\n" + "".join(f"{row},{y}\n" for row, y in enumerate(targets))
    return "id,y,Usage\n" + "".join(
        f"{n},{y},{'Public' if n in public else 'Private'}\n" for n, y in enumerate(targets)
    )


def public_ids(host):
    with solutions.solution_csv(again(host)) as path:
        return {int(line.split(",")[0]) for line in path.read_text().splitlines() if line.endswith("Public")}


def make_event(*solution_texts, launch=True, **settings):
    """An event, and for each solution the organizer's Viewer of a track."""
    owner = make_user(organizer=True)
    event = events.create_event(owner, title="Weekend", **settings)
    tracks = [make_competition(text, launch, owner) for text in solution_texts]
    for track in tracks:
        event_tracks.add_track(track, event)
    return event, *tracks
