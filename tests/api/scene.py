"""One competition with something of every kind in it, for tests that go through all operations."""

from dataclasses import dataclass
from types import SimpleNamespace

from competitions import data_files, events, staff
from submissions import event_tracks, merges
from tests.builders import join, make_competition, make_user, submit, upload, viewer_for

PRIVATE_SCORE = 7654.25
EXACT_PUBLIC_SCORE = 0.123456789


@dataclass
class Scene:
    host: object
    judge: object
    competitor: object
    names: SimpleNamespace

    def path_values(self, operation):
        """Real values for those of an operation's path parameters that the scene has."""
        path, names = operation.path, self.names
        ids = {"/teams/": names.team, "/invitations/": names.invitation, "/submissions/": names.submission}
        known = {
            "slug": self.host.competition.slug,
            "event": names.event,
            "invite_code": names.invite_code,
            "username": "judge" if "/staff/" in path else "rival",
            "name": "train.csv" if "/files/" in path else "private",
            "id": next((value for part, value in ids.items() if part in path), 1),
        }
        return {name: value for name, value in known.items() if f"{{{name}}}" in path}


def set_scene(**settings):
    host = make_competition(organizer=make_user("host", admin=True), **settings)
    data_files.add_file(host, upload("id,x\n8,1\n9,2\n", "train.csv"))
    event = events.create_event(host.user, title="Festival")
    event_tracks.add_track(host, event)
    judge = make_user("judge")
    staff.add_staff(host, "judge", "judge")
    competitor, rival = join(host, "ada"), join(host, "rival")
    names = SimpleNamespace(
        event=event.slug,
        team=rival.team_id,
        invite_code=rival.team().invite_code,
        invitation=merges.invite(rival, "ada").pk,
        submission=submit(competitor, EXACT_PUBLIC_SCORE, PRIVATE_SCORE).pk,
    )
    submit(rival, 2, 2)
    return Scene(host, viewer_for(host, judge), competitor, names)
