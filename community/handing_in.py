"""A team's changes to its own write-up. Any member may make them, before the reveal or after."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial

from django import forms
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.validators import URLValidator
from django.db import transaction
from django.utils import timezone

from accounts.refusals import Refusal, invalid, not_found
from accounts.throttle import Throttle
from accounts.validation import check
from community.models import Attachment, Writeup
from community.writeups import own_writeup, refresh_board, spare_writeups, writeup_of
from community.writing import markdown_source, one_line, spend
from competitions.locking import locked
from competitions.storage import storing
from competitions.teams import require_in_good_standing
from competitions.viewer import Viewer

MAX_ATTACHMENT_BYTES = 20_000_000
MAX_LINKS = 10
SAVING = Throttle("writeups", 30, 60, "You are saving very often.")
LINK = forms.URLField(max_length=500, assume_scheme="https", validators=[URLValidator(["http", "https"])])


def save_writeup(
    viewer: Viewer,
    *,
    title: str | None = None,
    body: str | None = None,
    links: Sequence[str] | None = None,
    file: File | None = None,
    drop_file: bool = False,
    version: str | None = None,
) -> Writeup:
    """Change the parts that are given. `version` is the one that the writer started from, or "" for none."""
    require_in_good_standing(viewer.team())
    spend(viewer, SAVING)
    if file is not None:
        check_attachment_size(file.size)
    staging = nullcontext() if file is None else storing(viewer.competition, file)
    with staging as stored, locked(viewer.competition):
        writeup = own_writeup(viewer) or Writeup(team=viewer.team())
        if version is not None and version != (writeup.version if writeup.pk else ""):
            message = "The write-up has changed since you opened it. Copy your text, reload, and save again."
            raise Refusal("changed_meanwhile", message)
        writeup.title = writeup.title if title is None else one_line(title)
        writeup.body = writeup.body if body is None else markdown_source(body)
        writeup.links = writeup.links if links is None else _web_addresses(links)
        if not (writeup.body or writeup.links or stored or (hasattr(writeup, "attachment") and not drop_file)):
            raise invalid("body", "A write-up needs some text, a link or an attachment.")
        writeup.revision, writeup.saved_by, writeup.saved_at = writeup.revision + 1, viewer.user, timezone.now()
        check(writeup)
        writeup.save()
        if stored or drop_file:
            _drop_attachment(writeup)
        if stored:
            Attachment.objects.create(writeup=writeup, name=getattr(file, "name", "") or "attachment", **asdict(stored))
        refresh_board(viewer.competition)
        return writeup_of(viewer, writeup.team_id)


def check_attachment_size(size: int) -> None:
    if size > MAX_ATTACHMENT_BYTES:
        message = f"An attachment may hold up to {MAX_ATTACHMENT_BYTES // 1_000_000} MB. Link to anything larger."
        raise Refusal("too_large", message, 413, field="file")


def withdraw_writeup(viewer: Viewer) -> None:
    with locked(viewer.competition):
        writeup = own_writeup(viewer)
        if writeup is None:
            raise not_found()
        _require_replaceable(writeup)
        _drop_attachment(writeup)
        writeup.delete()
        refresh_board(viewer.competition)


def hand_in_spare(viewer: Viewer, writeup_id: int) -> Writeup:
    """Swap the write-up that a merge set aside with the one that is handed in."""
    with locked(viewer.competition):
        require_in_good_standing(viewer.team())
        spare = _spare(viewer, writeup_id)
        if current := own_writeup(viewer):
            _require_replaceable(current)
            Writeup.objects.filter(pk=current.pk).update(set_aside=True)
        Writeup.objects.filter(pk=spare.pk).update(set_aside=False)
        refresh_board(viewer.competition)
        return writeup_of(viewer, spare.team_id)


def discard_spare(viewer: Viewer, writeup_id: int) -> None:
    with locked(viewer.competition):
        spare = _spare(viewer, writeup_id)
        _drop_attachment(spare)
        spare.delete()


def _spare(viewer: Viewer, writeup_id: int) -> Writeup:
    spare = spare_writeups(viewer).filter(pk=writeup_id).first()
    if spare is None:
        raise not_found()
    return spare


def _require_replaceable(writeup: Writeup) -> None:
    """Starting afresh must not be a way to shed marks or a moderator's decision."""
    if writeup.hidden_for or writeup.scorecards.exists():
        raise Refusal("judged", "The judges have already dealt with this write-up. You can still edit it.")


def _drop_attachment(writeup: Writeup) -> None:
    for attachment in Attachment.objects.filter(writeup=writeup):
        attachment.delete()
        transaction.on_commit(partial(default_storage.delete, attachment.key), robust=True)


def _web_addresses(links: Sequence[str]) -> list[str]:
    typed = list(dict.fromkeys(link.strip() for link in links if link.strip()))
    if len(typed) > MAX_LINKS:
        raise invalid("links", f"Give up to {MAX_LINKS} links. More can go in the text.")
    return [_web_address(link) for link in typed]


def _web_address(link: str) -> str:
    try:
        return LINK.clean(link)
    except ValidationError as error:
        raise invalid("links", f"“{link[:80]}” is not a web address of up to 500 characters.") from error
