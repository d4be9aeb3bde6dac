"""Submitting in the Kaggle clients' three steps, and reading submissions back."""

import shutil
from contextlib import suppress
from typing import Any

from django.core.files.uploadedfile import TemporaryUploadedFile
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.urls import reverse

from accounts.refusals import invalid
from competitions.viewer import Viewer
from podium.addresses import absolute_url
from podium.api.endpoint import stated_length
from podium.api.kaggle.rpc import Call, record, score_text
from podium.receipt import received_at
from submissions import history, quota, tickets, visibility
from submissions.models import Kind, Status

STATUSES: dict[str, str] = {Status.PENDING: "PENDING", Status.SCORED: "COMPLETE", Status.FAILED: "ERROR"}
GROUPS: dict[str, dict[str, object]] = {"SUCCESSFUL": {"status": Status.SCORED}, "SELECTED": {"picked": True}}
SCORE_ORDERS = {"PUBLIC_SCORE": "public_score", "PRIVATE_SCORE": "private_score"}


def start_upload(call: Call) -> dict[str, Any]:
    call.caller.count_write()
    ticket = tickets.issue(call.viewer, call["fileName"], call["contentLength"])
    return {"token": ticket, "createUrl": absolute_url(call.request, reverse("kaggle_upload", args=[ticket]))}


def take_upload(request: HttpRequest, signed: str) -> HttpResponse:
    """The client sends no credential here: the signed address is the permission."""
    ticket = tickets.open_for_upload(signed)
    if stated_length(request.META) != ticket.size:
        raise invalid(None, f"This address takes a file of {ticket.size:,} bytes.")
    with TemporaryUploadedFile("upload", None, 0, None) as file:
        with suppress(UnreadablePostError):  # A broken upload is refused below, for its size.
            shutil.copyfileobj(request, file, 1 << 18)
        file.flush()
        file.size = file.tell()
        tickets.keep_file(ticket, file)
    return HttpResponse(status=201)


def create_submission(call: Call) -> dict[str, Any]:
    call.caller.count_write()
    if call["sandbox"]:
        raise invalid(None, "Podium has no sandbox submissions, so nothing was submitted.")
    submission = tickets.submit(
        call.viewer, call["blobFileTokens"], call["submissionDescription"], received_at(call.request)
    )
    twin = f" It is the same file as submission {submission.duplicate_of_id}." if submission.duplicate_of_id else ""
    late = " It came after the close, so it takes no rank." if submission.kind == Kind.LATE else ""
    return {"ref": submission.pk, "message": f"Submitted to {call.viewer.competition}.{late}{twin}\n"}


def get_submission(call: Call) -> dict[str, Any]:
    viewer, submission = call.caller.view_submission(call["ref"])
    return _submission(viewer, history.show(viewer, [submission])[0])


def list_submissions(call: Call) -> dict[str, Any]:
    viewer, order = call.viewer, call["sortBy"].removeprefix("SUBMISSION_SORT_BY_")
    found = visibility.submissions_for(viewer).filter(**GROUPS.get(call["group"].removeprefix("SUBMISSION_GROUP_"), {}))
    if order in SCORE_ORDERS:
        shown, more = call.page(_best_first(viewer, history.show(viewer, found), SCORE_ORDERS[order]))
    else:
        page, more = call.page(found.order_by("file_name", "-id") if order == "NAME" else found)
        shown = history.show(viewer, page)
    return {"submissions": [_submission(viewer, submission) for submission in shown], **more}


def get_limits(call: Call) -> dict[str, Any]:
    own = quota.quota_of(call.viewer.competition, call.viewer.team())
    return record(
        numToday=own.used_today,
        numTotal=own.used_in_all,
        numAllowedNow=own.left,
        limitedByTotal=own.tightest.name == "total",
    )


def _best_first(viewer: Viewer, submissions: list[history.Shown], field: str) -> list[history.Shown]:
    """Sorted by scores as the viewer sees them, so the order tells no more than they do."""
    scores = {submission.id: getattr(submission, field) for submission in submissions}
    return sorted(submissions, key=lambda it: (scores[it.id] is None, viewer.competition.sort_key(scores[it.id] or 0)))


def _submission(viewer: Viewer, submission: history.Shown) -> dict[str, Any]:
    return record(
        ref=submission.id,
        fileName=submission.file_name,
        totalBytes=submission.size,
        date=submission.submitted_at,
        description=submission.description,
        status=STATUSES[submission.status],
        errorDescription=submission.error,
        publicScore=score_text(viewer.competition, submission.public_score),
        privateScore=score_text(viewer.competition, submission.private_score),
        submittedBy=submission.submitted_by,
        teamName=submission.team,
    )
