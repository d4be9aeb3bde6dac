"""Adding tracks to an event. One that has another track's labels takes its split, which may mean rescoring."""

from accounts.refusals import Refusal
from competitions.audit import log
from competitions.events import require_manager, require_one_track_each
from competitions.locking import locked, locked_event
from competitions.models import Event
from competitions.tracks import linked_tracks
from competitions.viewer import Viewer
from submissions.corrections import check_linkable, latest_version, share_solution, track_with_labels


def add_track(viewer: Viewer, event: Event) -> None:
    viewer.require_organizer()
    require_manager(viewer.person, event)
    competition = viewer.competition
    if competition.event_id:
        raise Refusal("already_a_track", f"“{competition}” is already a track of an event.")
    version = latest_version(competition)
    twin = version and track_with_labels(competition, event.pk, version.fingerprint)
    if twin := twin or event.tracks.filter(family=competition.family).first():
        share_solution(viewer, twin)
    with locked(competition):
        competition.write(event=event)
        if event.one_track_per_person:
            require_one_track_each(list(event.tracks.all()))
        if twin:
            check_linkable(list(linked_tracks(competition)))
        log(viewer, "event", f"Became a track of “{event}”.")


def remove_track(viewer: Viewer) -> None:
    viewer.require_organizer()
    competition = viewer.competition
    with locked_event(competition):
        shared = linked_tracks(competition).count() > 1
        if shared and competition.launched_at and not competition.revealed_at:
            raise Refusal(
                "shares_solution", "This track shares its solution with another, so it stays until the reveal."
            )
        competition.write(event=None)
        log(viewer, "event", "Left its event.")
