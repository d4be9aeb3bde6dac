import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import requests


class Provider(BaseHTTPRequestHandler):
    """As much of OpenID Connect as one sign-in needs."""

    def do_GET(self):
        url, asked = f"http://127.0.0.1:{self.server.server_port}", urlsplit(self.path)
        if asked.path == "/authorize":
            query = parse_qs(asked.query)
            self.send_response(302)
            self.send_header("Location", f"{query['redirect_uri'][0]}?code=granted&state={query['state'][0]}")
            self.end_headers()
        elif asked.path == "/me":
            self.answer(sub="42", preferred_username="ann-from-afar")
        else:
            paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "userinfo_endpoint": "/me"}
            self.answer(issuer=url, **{name: url + path for name, path in paths.items()})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(access_token="opaque", token_type="Bearer")

    def answer(self, **values):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(values).encode())


@pytest.fixture
def provider_url():
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.slow
def test_signing_in_through_a_provider(start_site, provider_url):
    site = start_site(PODIUM_OIDC_URL=provider_url, PODIUM_OIDC_CLIENT_ID="podium", PODIUM_OIDC_NAME="Our University")
    browser, login = requests.Session(), f"{site.url}/accounts/oidc/provider/login/"
    assert "Our University" in browser.get(f"{site.url}/accounts/login/").text
    assert provider_url in browser.get(login).headers["Content-Security-Policy"]
    browser.post(login, {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
    assert "ann-from-afar" in browser.get(f"{site.url}/account/").text
