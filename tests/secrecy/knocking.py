"""Sending a well-formed request to any door as any role, noting what it changed, and undoing that."""

import json
import re
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from urllib.parse import quote, urlencode
from zipfile import ZipFile

from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from podium.api.inputs import Upload
from tests.builders import upload
from tests.secrecy.doors import PEOPLE, Door
from tests.secrecy.sandbox import reseed, undone
from tests.secrecy.scene import HOSTILE, HOSTILE_MARKDOWN, PICTURE, SOURCE, TABLE, guesses

WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)')
THROTTLE_COUNTERS = settings.CACHES["default"]["LOCATION"]
ID_AFTER = {"teams": "team_id", "invitations": "invitation_id", "submissions": "submission_id", "tokens": "token_id"}
# Good values for the fields of all forms, so that no request is turned away for its content before its sender.
FIELDS = {
    **dict.fromkeys(("title", "reason", "description"), HOSTILE),
    **dict.fromkeys(("approve", "accept_rules", "higher_is_better", "final", "pinned", "pin"), True),
    **dict.fromkeys(("count", "max_points", "days"), 1),
    **{"body": HOSTILE_MARKDOWN, "username": "teammate", "name": "train.csv", "role": "judge", "names": ["a"]},
    **{"metric": "rmse", "source": SOURCE, "scope": "full", "access": "open", "team_ids": []},
    **{"starts_at": "2032-01-01T00:00", "ends_at": "2032-02-01T00:00"},
}


@dataclass(frozen=True)
class Reply:
    role: str
    door: Door
    status: int
    headers: dict[str, str]
    cookies: str
    body: bytes
    changed: frozenset[str]  # the tables that were left different

    def __str__(self):
        return f"{self.door} as {self.role}: {self.status}"

    @property
    def content(self):
        """The body, and what it unpacks to."""
        if not self.body.startswith(b"PK"):
            return self.body
        with ZipFile(BytesIO(self.body)) as archive:
            return self.body + b"".join(map(archive.read, archive.namelist()))

    @property
    def observable(self):
        headers = (f"{name}: {value}" for name, value in self.headers.items())
        return "\n".join([str(self.status), *headers, self.cookies, self.content.decode(errors="backslashreplace")])

    @property
    def turned_away(self):
        route, next_page = self.door.route, self.headers.get("Location", "")
        if route.is_kaggle:  # Its clients show the reason of no other status.
            return self.status in (400, 405)
        # A team's link leads on to joining, and a confirmed address to signing in.
        must_join = next_page.endswith("/join/") and route.name != "team_link"
        must_sign_in = next_page.startswith("/accounts/login/") and route.name != "account_confirm_email"
        return self.status in (401, 403, 404, 405) or must_sign_in or must_join

    @property
    def is_html(self):
        return self.headers.get("Content-Type", "").startswith("text/html")


@cache
def _client(checks_csrf):
    """A new client would load the middleware anew."""
    return Client(enforce_csrf_checks=checks_csrf)


def knock(scene, role, door, checks_csrf=False):
    reseed(f"{role} {door}")
    request = _request(scene, role, door)
    client, written = _client(checks_csrf), set()
    client.cookies.clear()
    if door.route.is_page and role in PEOPLE[1:]:
        client.cookies[settings.SESSION_COOKIE_NAME] = scene.sessions[role]
    elif role != "visitor":
        request["headers"]["Authorization"] = f"Bearer {scene.tokens[role]}"

    def note_writes(execute, sql, *arguments):
        written.update(WRITE.findall(sql[:200]))
        return execute(sql, *arguments)

    with undone():
        with connection.execute_wrapper(note_writes):
            response = client.generic(door.method, **request)
            body = response.getvalue()
        after = {table: _rows(table) for table in written - {THROTTLE_COUNTERS}}
    changed = frozenset(table for table, rows in after.items() if rows != _rows(table))
    return Reply(role, door, response.status_code, dict(response.headers), response.cookies.output(), body, changed)


def _rows(table):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)} ORDER BY 1")
        return cursor.fetchall()


def _request(scene, role, door):
    route = door.route
    given = {name: value.replace("{own_name}", role).format_map(scene) for name, value in door.values.items()}

    def parameter(match):
        before, name = match.groups()
        value = given.pop(name, None) or FIELDS.get(name) or scene[ID_AFTER[before[:-1]] if name == "id" else name]
        return (before or "") + quote(str(value), safe=":")

    path = re.sub(r"(\w+/)?\{(\w+)\}", parameter, route.path)
    if door.method == "GET":
        return {"path": f"{path}?{urlencode(given)}".rstrip("?"), "headers": {}}
    data, content_type = _body(scene, role, door, given)
    # Asked for JSON, a form answers with the status of its refusal instead of a message on the next page.
    headers = {} if route.path.startswith("/accounts/") else {"Accept": "application/json"}
    return {"path": path, "data": data, "content_type": content_type, "headers": headers}


def _body(scene, role, door, given):
    route, predictions = door.route, guesses(0)
    if route.name == "kaggle_upload":
        return predictions, "application/octet-stream"
    if route.is_kaggle:
        ids = dict.fromkeys(("ref", "submissionId"), scene["submission_id"])
        call = {"competitionName": scene["slug"], "fileName": "train.csv", "token": scene.tokens.get(role, ""), **ids}
        return json.dumps(call | {"contentLength": len(predictions)} | given), "application/json"
    content = {"solution": scene.solution, "picture": PICTURE, "table": TABLE}.get(given.pop("file", ""), predictions)
    fields = (
        FIELDS | {"file": upload(content), "team_id": scene["team_id"], "points": {scene["criterion_id"]: 1}} | given
    )
    if route.endpoint:
        handler = getattr(route.endpoint, door.method.lower(), None)
        form = handler.terms.body if handler else Upload
        fields = {name: fields[name] for name in form().fields if name in fields}
        if not issubclass(form, Upload):
            return json.dumps(fields), "application/json"
    else:
        del fields["points"]
        fields |= {str(scene["criterion_id"]): 1, "version": scene["writeup_version"], "competition": scene["slug"]}
        fields |= {"team": f"{HOSTILE}0", "time_zone": "UTC", "public_percent": 30}
    return encode_multipart(BOUNDARY, fields), MULTIPART_CONTENT
