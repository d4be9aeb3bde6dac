"""Making the private leaderboard public. It cannot be undone."""

from datetime import timedelta

from django.contrib.auth.models import AnonymousUser
from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounts.refusals import Refusal
from competitions.audit import log
from competitions.locking import locked_event
from competitions.models import Competition, State
from competitions.signals import announce_results
from competitions.teams import notify_competitors
from competitions.tracks import linked_tracks, unrevealed_relatives
from competitions.viewer import Viewer
from submissions.models import Rescore
from submissions.rulings import unsettled

# A reveal that is scheduled for the very close lets the last uploads reach the database first.
AFTER_THE_RUSH = timedelta(seconds=15)


def check_ready(competition: Competition) -> None:
    """Refuse with the reason why the reveal has to wait. Tracks that share a solution wait for each other."""
    if competition.revealed_at:
        raise Refusal("already_revealed", "The results are already revealed.")
    tracks = _revealed_together(competition)
    for track in tracks:
        name = "The competition" if track == competition else f"“{track}”, which shares this solution,"
        if track.state != State.CLOSED:
            raise Refusal("not_closed", f"{name} has not closed yet.")
        if Rescore.objects.filter(competition=track).exists():
            raise Refusal("rescoring", f"{name} is being rescored.")
        # Arrivals first: one that ends between the two queries has become a pending submission.
        storing = track.arrivals.filter(received_at__lte=track.ends_at, due_at__gt=timezone.now())
        if count := storing.count() + unsettled(track).count():
            message = f"{name} has {count} on-time submission{pluralize(count)} without a score."
            raise Refusal("unscored_submissions", f"{message} Wait for the workers, or retry or waive each one.")
    first_launch = min(track.launched_at for track in tracks if track.launched_at)
    if original := unrevealed_relatives(competition).filter(launched_at__lt=first_launch).first():
        message = f"“{original}” has the same solution and came first. These results would give its own away."
        raise Refusal("original_not_revealed", f"{message} Reveal it first.")


def reveal(viewer: Viewer) -> None:
    viewer.require_staff()
    _reveal(viewer, "Revealed the private leaderboard.")


def reveal_when_due() -> None:
    """Carry out scheduled reveals. One that is held up waits for the next call."""
    due = Competition.objects.filter(reveal_at__lte=timezone.now(), revealed_at=None, launched_at__isnull=False)
    for competition in due:
        try:
            with locked_event(competition):
                # Of tracks that are revealed together, the last scheduled time counts.
                tracks = _revealed_together(competition)
                times = [time for track in tracks for time in (track.reveal_at, track.ends_at + AFTER_THE_RUSH) if time]
                if competition.reveal_at and max(times) <= timezone.now():
                    _reveal(Viewer(competition, AnonymousUser()), "Revealed the private leaderboard as scheduled.")
        except Refusal:
            continue


def _revealed_together(competition: Competition) -> list[Competition]:
    """A linked track that is still a draft has no results, and holds up no one else's."""
    return [track for track in linked_tracks(competition) if track.launched_at or track == competition]


def _reveal(viewer: Viewer, text: str) -> None:
    with locked_event(viewer.competition):
        check_ready(viewer.competition)
        for track in _revealed_together(viewer.competition):
            track.write(revealed_at=timezone.now())
            announce_results(track, ())
            log(Viewer(track, viewer.person), "reveal", text)
            notify_competitors(track, "The final results are out.")
    viewer.competition.refresh_from_db()
