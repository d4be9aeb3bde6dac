"""A REST client for tests that run inside the site's process. It holds each reply against the OpenAPI document."""

from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from accounts.tokens import create_token
from tests.api.contract import check_reply
from tests.builders import predictions, upload


class Api:
    """Calls as `who`, a user or a Viewer, or as a visitor. With a Viewer, "./" stands for its competition."""

    def __init__(self, who=None, scope="full", **token_options):
        user = getattr(who, "user", who)
        self.base = f"competitions/{who.competition.slug}/" if hasattr(who, "competition") else ""
        self.token = create_token(user, "tests", scope, **token_options)[1] if user else None
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"} if user else {}
        )

    def at(self, viewer):
        self.base = f"competitions/{viewer.competition.slug}/"
        return self

    def call(self, method, path, /, headers=None, **fields):
        url = "/api/v1/" + (self.base + path[2:] if path.startswith("./") else path)
        send = getattr(self.client, method)
        if method == "get":
            return send(url, fields or None, headers=headers)
        if "file" in fields:
            return self.client.generic(
                method.upper(), url, encode_multipart(BOUNDARY, fields), MULTIPART_CONTENT, headers=headers
            )
        return send(url, fields, content_type="application/json", headers=headers)

    def expect(self, status, method, path, /, **fields):
        reply = self.call(method, path, **fields)
        assert reply.status_code == status, reply.getvalue()
        check_reply(reply)
        return reply.json() if reply.get("Content-Type") == "application/json" else reply.getvalue()

    def get(self, path, status=200, /, **query):
        return self.expect(status, "get", path, **query)

    def post(self, path, status=200, /, **fields):
        return self.expect(status, "post", path, **fields)

    def put(self, path, status=200, /, **fields):
        return self.expect(status, "put", path, **fields)

    def patch(self, path, status=200, /, **fields):
        return self.expect(status, "patch", path, **fields)

    def delete(self, path, status=204, /):
        return self.expect(status, "delete", path)

    def column(self, path, name, /, **query):
        return [row[name] for row in self.get(path, **query)["results"]]

    def submit(self, public=1.0, private=1.0, status=201, **fields):
        return self.post("./submissions/", status, file=upload(predictions(public, private)), **fields)
