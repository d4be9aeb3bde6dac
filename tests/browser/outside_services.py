"""A mail server and an identity provider on loopback, for sites to talk to."""

import email
import email.policy
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from aiosmtpd.controller import Controller

from tests.services import free_port


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def mail_server():
    """Yield its EMAIL_URL and the list of mails that it receives."""
    mailbox = Mailbox()
    server = Controller(mailbox, hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    server.start()
    try:
        yield f"smtp://127.0.0.1:{server.port}", mailbox
    finally:
        server.stop()


class Provider(BaseHTTPRequestHandler):
    """Signs everyone in as one person, without asking."""

    PERSON = {"sub": "42", "preferred_username": "employee"}

    def do_GET(self):
        address, issuer = urlsplit(self.path), self.server.issuer
        if address.path == "/authorize":
            asked = dict(parse_qsl(address.query))
            self.send_response(302)
            self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': 'c', 'state': asked['state']})}")
            self.end_headers()
        elif address.path == "/userinfo":
            self.answer(self.PERSON)
        else:
            paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            paths["userinfo_endpoint"] = "/userinfo"
            self.answer({"issuer": issuer, **{name: issuer + path for name, path in paths.items()}})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        now = int(time.time())
        claims = {**self.PERSON, "iss": self.server.issuer, "aud": "podium", "iat": now, "exp": now + 300}
        self.answer({"access_token": "a", "token_type": "Bearer", "id_token": jwt.encode(claims, "k" * 32)})

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def identity_provider():
    """Yield its issuer address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.issuer = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.issuer
        finally:
            server.shutdown()
