"""Sending stored files, always as attachments. Callers have checked access."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import IO

from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header, http_date

from accounts.models import Picture
from accounts.refusals import not_found
from community.models import Attachment
from competitions.models import Archive, DataFile
from submissions.models import Submission

BINARY = "application/octet-stream"
BLOCK = 256 * 1024
ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")


def send_stored(
    request: HttpRequest, file: DataFile | Archive | Submission | Attachment, name: str
) -> HttpResponseBase:
    """Stream a stored file, or the part that a resuming client asks for."""
    made: datetime = file.received_at if isinstance(file, Submission) else file.created_at
    validators = {"ETag": f'"{file.sha256}"', "Last-Modified": http_date(made.timestamp())}
    part = None
    if request.headers.get("If-Range", validators["ETag"]) in validators.values():
        part = _asked_part(request.headers.get("Range", ""), file.size)
    if part is not None and not part:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{file.size}"})
    sent = part or range(file.size)
    response = StreamingHttpResponse(
        _blocks(default_storage.open(file.key), sent),
        status=206 if part else 200,
        headers={**_attachment(name), **validators, "Accept-Ranges": "bytes", "Content-Length": str(len(sent))},
    )
    if part:
        response["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{file.size}"
    return response


def send_bytes(content: bytes, name: str, content_type: str = "text/csv; charset=utf-8") -> HttpResponse:
    return HttpResponse(content, headers=_attachment(name, content_type))


def send_picture(picture: Picture | None) -> HttpResponse:
    if picture is None:
        raise not_found()
    response = send_bytes(bytes(picture.content), picture.content_type.replace("/", "."), picture.content_type)
    response["Cache-Control"] = "private, max-age=86400"  # Pages ask for it under its id.
    return response


def send_path(path: Path, name: str) -> FileResponse:
    """Send a temporary file; it is open by the time that this returns, so its name may go."""
    return FileResponse(path.open("rb"), as_attachment=True, filename=name, headers=_attachment(name))


def _attachment(name: str, content_type: str = BINARY) -> dict[str, str]:
    disposition = content_disposition_header(as_attachment=True, filename=name) or "attachment"
    return {"Content-Type": content_type, "Content-Disposition": disposition, "Cache-Control": "private, no-cache"}


def _asked_part(header: str, size: int) -> range | None:
    """The positions asked for, empty if they lie past the end. None means the whole file."""
    asked = ONE_RANGE.fullmatch(header)
    if asked is None or not any(asked.groups()):
        return None
    first, last = asked.groups()
    if not first:
        return range(max(0, size - int(last)), size)
    return range(int(first), min(size, int(last) + 1) if last else size)


def _blocks(file: IO[bytes], positions: range) -> Iterator[bytes]:
    with file:
        file.seek(positions.start)
        for start in positions[::BLOCK]:
            yield file.read(min(BLOCK, positions.stop - start))
