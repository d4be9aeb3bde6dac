"""Uploads in steps, for clients that ask for a ticket, send the file to its address, and then submit it.

A ticket is signed, not stored. Its file waits in one folder, and its number becomes the submission's idempotency
key, so it can never make two.
"""

import time
import uuid
from dataclasses import astuple, dataclass
from datetime import datetime

from django.core import signing
from django.core.files import File
from django.core.files.storage import default_storage

from accounts.refusals import Refusal, invalid
from competitions.viewer import Viewer
from submissions import intake
from submissions.models import Submission

SALT = "submissions.tickets"
WAITING_ROOM = "waiting"
SECONDS_TO_START = 10 * 60
SECONDS_TO_SUBMIT = 2 * 3600
MAX_WAITING_EACH = 10


@dataclass(frozen=True)
class Ticket:
    competition_id: int
    user_id: int
    file_name: str
    size: int
    issued_ns: int
    number: str

    @property
    def key(self) -> str:
        return f"{WAITING_ROOM}/{self.issued_ns}-{self.user_id}-{self.number}"


def issue(viewer: Viewer, file_name: str, size: int) -> str:
    """Refuse now whatever would be refused after the upload. The rules are applied again then."""
    intake.find_slot(viewer)
    intake.check_size(size)
    if size < 1:
        raise invalid(None, "The file is empty.")
    ticket = Ticket(viewer.competition.pk, viewer.user.pk, file_name, size, time.time_ns(), uuid.uuid4().hex)
    return signing.dumps(astuple(ticket), salt=SALT, compress=True)


def open_for_upload(signed: str) -> Ticket:
    ticket = _unspent(signed, SECONDS_TO_START)
    if default_storage.exists(ticket.key):
        raise _has_file()
    return ticket


def keep_file(ticket: Ticket, file: File) -> None:
    if file.size != ticket.size:
        raise invalid(None, f"The upload has {file.size:,} bytes, not the {ticket.size:,} that were announced.")
    key = default_storage.save(ticket.key, file)
    if key != ticket.key:
        default_storage.delete(key)
        raise _has_file()
    _drop_abandoned(ticket.user_id)


def submit(viewer: Viewer, signed: str, description: str, received_at: datetime | None = None) -> Submission:
    """The time of receipt is that of this request, however early the file came."""
    ticket = _unspent(signed, SECONDS_TO_SUBMIT)
    if (ticket.competition_id, ticket.user_id) != (viewer.competition.pk, viewer.user.pk):
        raise _unusable()
    try:
        with default_storage.open(ticket.key) as file:
            if file.size != ticket.size:
                raise FileNotFoundError(ticket.key)
            upload = File(file, ticket.file_name)
            return intake.submit(viewer, upload, received_at, description=description, idempotency_key=ticket.number)
    except FileNotFoundError:
        raise Refusal("no_file", "No file has arrived for this upload. Submit again.") from None
    finally:
        default_storage.delete(ticket.key)


def _unspent(signed: str, lifetime: int) -> Ticket:
    try:
        ticket = Ticket(*signing.loads(signed, salt=SALT, max_age=lifetime))
    except signing.BadSignature:
        raise _unusable() from None
    sent = Submission.objects.filter(competition=ticket.competition_id, user=ticket.user_id)
    if sent.filter(idempotency_key=ticket.number).exists():
        raise Refusal("ticket_spent", "This upload has been submitted already.")
    return ticket


def _drop_abandoned(user_id: int) -> None:
    """Files that nobody submits must not fill the disk: drop the expired ones, and this user's oldest."""
    oldest_valid, own = time.time_ns() - SECONDS_TO_SUBMIT * 10**9, 0
    for name in sorted(default_storage.listdir(WAITING_ROOM)[1], reverse=True):
        issued, _, rest = name.partition("-")
        is_own = rest.startswith(f"{user_id}-")
        own += is_own
        if (issued.isdecimal() and int(issued) < oldest_valid) or (is_own and own > MAX_WAITING_EACH):
            default_storage.delete(f"{WAITING_ROOM}/{name}")


def _unusable() -> Refusal:
    return Refusal("bad_ticket", "This upload has expired, or is not yours for this competition. Submit again.", 403)


def _has_file() -> Refusal:
    return Refusal("ticket_spent", "This upload address has taken its file already.")
