"""Taking an upload: first the file, then in one locked transaction the rules and the row."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from accounts.refusals import Refusal, invalid
from accounts.validation import check, check_text
from competitions import solutions
from competitions.audit import log
from competitions.locking import locked
from competitions.models import State, Team
from competitions.storage import Stored, storing
from competitions.teams import require_in_good_standing
from competitions.timeline import spell
from competitions.tracks import late_scores_would_leak
from competitions.viewer import Viewer
from scoring import MAX_UPLOAD_BYTES
from submissions.leases import renewed, waiting
from submissions.models import Arrival, Kind, Submission
from submissions.queue import send_to_grade
from submissions.quota import COUNTED, require_slot

# A web process that dies while it stores a file holds up the reveal for no longer than this.
ARRIVAL_LEASE = timedelta(minutes=1)


@dataclass(frozen=True)
class Slot:
    team: Team
    kind: Kind
    uses_grant: bool


def find_slot(viewer: Viewer, at: datetime | None = None) -> Slot:
    """The place that an upload received at this moment would take, or the reason why it has none."""
    competition, at = viewer.competition, at or timezone.now()
    if viewer.is_staff:
        raise Refusal("staff_cannot_compete", "Judges and organizers do not compete in their own competition.", 403)
    team = viewer.team()
    require_in_good_standing(team)
    if competition.state_at(at) in (State.DRAFT, State.SCHEDULED):
        raise Refusal("not_open", f"Submissions open on {spell(competition, competition.starts_at)}.")
    if competition.paused:
        raise Refusal("paused", "An organizer has paused uploads.")
    # Not by the state: a file that arrived in time is on time, even if the reveal took the lock before it.
    late = at >= competition.ends_at
    if late and (not competition.late_daily_limit or late_scores_would_leak(competition)):
        raise Refusal("closed", f"Closed on {spell(competition, competition.ends_at)}, with no late submissions.")
    quota = require_slot(team, at, late=late)
    return Slot(team, Kind.LATE if late else Kind.ENTRY, uses_grant=not quota.tightest.left)


def largest_submission() -> int:
    return min(settings.MAX_SUBMISSION_BYTES, MAX_UPLOAD_BYTES)


def check_size(size: int) -> None:
    if size > largest_submission():
        raise Refusal("too_large", f"A submission may hold up to {largest_submission() / 1e6:,.0f} MB.", 413)


def check_cv_score(score: float | None) -> None:
    if score is not None and not math.isfinite(score):
        raise invalid("cv_score", "The cross-validation score must be a finite number.")


def submit(
    viewer: Viewer,
    upload: File,
    received_at: datetime | None = None,
    *,
    description: str = "",
    cv_score: float | None = None,
    idempotency_key: str = "",
) -> Submission:
    """Take a file whose last byte arrived at `received_at`, or just now."""
    received_at = received_at or timezone.now()
    check_size(upload.size)
    if viewer.team_id is None:
        find_slot(viewer)  # Store nothing for an outsider.
    noted = Arrival.objects.create(
        competition=viewer.competition, received_at=received_at, due_at=timezone.now() + ARRIVAL_LEASE
    )
    arrival = Arrival.objects.filter(pk=noted.pk)
    try:
        with (
            renewed(arrival, ARRIVAL_LEASE),
            storing(viewer.competition, upload) as stored,
            locked(viewer.competition, brief=True),
        ):
            submission = _submit_stored(
                viewer,
                stored,
                upload.name or "",
                received_at,
                description=description,
                cv_score=cv_score,
                idempotency_key=idempotency_key,
            )
            arrival.delete()
    except BaseException:
        arrival.delete()
        raise
    if submission.key != stored.key:
        default_storage.delete(stored.key)
    return submission


def _submit_stored(
    viewer: Viewer,
    stored: Stored,
    file_name: str,
    received_at: datetime,
    *,
    description: str,
    cv_score: float | None,
    idempotency_key: str,
) -> Submission:
    """Enter a stored file. The caller holds the competition's lock.

    A repeated `idempotency_key` returns the first submission, even once the quota is used up or the deadline past.
    """
    check_cv_score(cv_score)
    if idempotency_key:
        check_text("idempotency_key", idempotency_key)
        sent = viewer.competition.submissions.filter(user=viewer.user, idempotency_key=idempotency_key)
        if first := sent.exclude(idempotency_key="").first():  # Spelt out, so that SQLite takes the partial index.
            if first.sha256 != stored.sha256:
                raise Refusal("idempotency_key_reused", "This Idempotency-Key was used for a different file.", 422)
            return first
    slot = find_slot(viewer, received_at)
    if slot.kind == Kind.ENTRY and viewer.competition.revealed_at:
        log(viewer, "overtaken", f"The reveal overtook a file of “{slot.team}” that arrived in time, and which counts.")
    return _enter(
        viewer,
        stored,
        file_name,
        received_at=received_at,
        description=description,
        cv_score=cv_score,
        idempotency_key=idempotency_key,
        duplicate_of=slot.team.submissions.filter(COUNTED, sha256=stored.sha256).last(),
        **vars(slot),
    )


def submit_trial(viewer: Viewer, upload: File, *, benchmark: str = "") -> Submission:
    """An organizer's test submission or, given a name, a benchmark for the board. Neither takes a rank."""
    viewer.require_organizer()
    solutions.in_force(viewer.competition)
    check_size(upload.size)
    name = benchmark.strip()
    check_text("benchmark", name)
    if len(name) > 60:
        raise invalid("benchmark", "A benchmark's name has up to 60 characters.")
    with storing(viewer.competition, upload) as stored, locked(viewer.competition):
        log(viewer, "trial", f"Added the benchmark “{name}”." if name else "Sent a test submission.")
        kind = Kind.BENCHMARK if name else Kind.TEST
        return _enter(viewer, stored, upload.name or "", received_at=timezone.now(), kind=kind, description=name)


def _enter(viewer: Viewer, stored: Stored, file_name: str, **fields: object) -> Submission:
    printable = "".join(letter for letter in file_name if letter.isprintable())
    submission = Submission(
        competition=viewer.competition,
        user=viewer.user,
        file_name=printable[-255:] or "submission.csv",
        **vars(stored),
        **fields,
        **waiting(),
    )
    check(submission, exclude=["competition", "user", "team", "duplicate_of"])
    submission.save()
    send_to_grade(submission.pk)
    return submission
