"""Adding tracks to an event. Tracks with the same labels get the same split, which may mean rescoring."""

from accounts.refusals import Refusal
from competitions.audit import log
from competitions.events import require_manager
from competitions.locking import locked_event
from competitions.models import Event
from competitions.tracks import linked_tracks
from competitions.viewer import Viewer
from submissions.staging import Plan, carry_out, refresh_samples


def add_track(viewer: Viewer, event: Event) -> None:
    viewer.require_organizer()
    require_manager(viewer.person, event)
    refresh_samples(carry_out(viewer, _require_no_event, joining=event))


def remove_track(viewer: Viewer) -> None:
    viewer.require_organizer()
    competition = viewer.competition
    with locked_event(competition):
        shared = linked_tracks(competition).exclude(launched_at=None).count() > 1
        if shared and competition.launched_at and not competition.revealed_at:
            raise Refusal(
                "shares_solution", "This track shares its solution with another, so it stays until the reveal."
            )
        competition.write(event=None)
        log(viewer, "event", "Left its event.")


def _require_no_event(plan: Plan) -> None:
    if plan.competition.event_id:
        raise Refusal("already_a_track", f"“{plan.competition}” is already a track of an event.")
