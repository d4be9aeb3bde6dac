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
from competitions.tracks import linked_tracks
from competitions.viewer import Viewer
from submissions.models import Rescore
from submissions.rulings import unsettled

# An arrival older than this was left behind by a web process that died before it acknowledged the upload.
LONGEST_STORING = timedelta(minutes=1)


def check_ready(competition: Competition) -> None:
    """Refuse with the reason why the reveal has to wait. Tracks that share a solution wait for each other."""
    if competition.revealed_at:
        raise Refusal("already_revealed", "The results are already revealed.")
    for track in linked_tracks(competition):
        name = "The competition" if track == competition else f"“{track}”, which shares this solution,"
        if track.state != State.CLOSED:
            raise Refusal("not_closed", f"{name} has not closed yet.")
        if Rescore.objects.filter(competition=track).exists():
            raise Refusal("rescoring", f"{name} is being rescored.")
        # Arrivals first: one that ends between the two queries has become a pending submission.
        storing = track.arrivals.filter(received_at__range=(timezone.now() - LONGEST_STORING, track.ends_at))
        if count := storing.count() + unsettled(track).count():
            message = f"{name} has {count} on-time submission{pluralize(count)} without a score."
            raise Refusal("unscored_submissions", f"{message} Wait for the workers, or retry or waive each one.")


def reveal(viewer: Viewer) -> None:
    viewer.require_staff()
    _reveal(viewer, "Revealed the private leaderboard.")


def reveal_when_due() -> None:
    """Carry out scheduled reveals. One that is held up waits for the next call."""
    due = Competition.objects.filter(reveal_at__lte=timezone.now(), revealed_at=None, launched_at__isnull=False)
    for competition in due:
        try:
            with locked_event(competition):
                if competition.reveal_at and competition.reveal_at <= timezone.now():
                    _reveal(Viewer(competition, AnonymousUser()), "Revealed the private leaderboard as scheduled.")
        except Refusal:
            continue


def _reveal(viewer: Viewer, text: str) -> None:
    with locked_event(viewer.competition):
        check_ready(viewer.competition)
        for track in linked_tracks(viewer.competition):
            track.write(revealed_at=timezone.now())
            announce_results(track, ())
            log(Viewer(track, viewer.person), "reveal", text)
            notify_competitors(track, "The final results are out.")
    viewer.competition.refresh_from_db()
