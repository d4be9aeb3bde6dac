"""Downloads. The clients expect a redirect, name the file after its address, and resume without a credential."""

import re
from collections.abc import Callable
from typing import Any

from django.core import signing
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone

from accounts.models import Token
from accounts.refusals import Refusal
from competitions import archives, data_files
from competitions.models import Archive, DataFile
from podium.addresses import absolute_url
from podium.api.authentication import token_required
from podium.api.callers import Caller
from podium.api.kaggle.rpc import Call, record
from podium.downloads import send_stored
from submissions.models import Submission

SALT = "podium.api.kaggle.downloading"
LINK_SECONDS = 3600
Stored = DataFile | Archive | Submission
# A link says what was asked for, and following it asks the rules again.
FINDERS: dict[str, Callable[..., Stored]] = {
    "file": lambda caller, slug, name: data_files.file_for(caller.view(slug), name),
    "archive": lambda caller, slug: archives.archive_for(caller.view(slug)),
    "submission": lambda caller, submission_id: caller.view_submission(submission_id)[1],
}


def list_files(call: Call) -> dict[str, Any]:
    files, more = call.page(data_files.files_for(call.viewer).defer("preview"))
    return {"files": [record(name=it.name, totalBytes=it.size, creationDate=it.created_at) for it in files], **more}


def download_file(call: Call) -> HttpResponseBase:
    return _redirect(call, "file", call.viewer.competition.slug, call["fileName"])


def download_all(call: Call) -> HttpResponseBase:
    return _redirect(call, "archive", call.viewer.competition.slug)


def download_submission(call: Call) -> HttpResponseBase:
    return _redirect(call, "submission", call["submissionId"])


def follow_link(request: HttpRequest, signed: str, name: str) -> HttpResponseBase:
    expired = Refusal("link_expired", "This download address is no longer valid. Run the command again.", 403)
    try:
        token_id, checksum, kind, *which = signing.loads(signed, salt=SALT, max_age=LINK_SECONDS)
    except signing.BadSignature:
        raise expired from None
    token = Token.objects.filter(pk=token_id, user__is_active=True).exclude(expires_at__lte=timezone.now()).first()
    file = FINDERS[kind](Caller(token), *which) if token else None
    # kagglehub resumes blindly, and would append the rest of a replaced file to the start of the old one.
    if file is None or file.sha256 != checksum:
        raise expired
    return send_stored(request, file, _name(file))


def _redirect(call: Call, kind: str, *which: object) -> HttpResponseBase:
    if call.caller.token is None:
        raise token_required()
    file = FINDERS[kind](call.caller, *which)
    signed = signing.dumps([call.caller.token.pk, file.sha256, kind, *which], salt=SALT, compress=True)
    return HttpResponseRedirect(absolute_url(call.request, reverse("kaggle_download", args=[signed, _name(file)])))


def _name(file: Stored) -> str:
    if isinstance(file, Submission):
        return re.sub(r"[^A-Za-z0-9._-]+", "_", file.file_name).lstrip(".") or "submission.csv"
    return file.name if isinstance(file, DataFile) else f"{file.competition.slug}.zip"
