"""What the launcher lets out, seen from a TLS server that records every request."""

import json
import shlex
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.test import Client

from tests.api.workstation import Workstation
from tests.services import find_program

TOKEN = "podium_0123456789abcdef"
KAGGLE_SECRET = "kagglecomsecret"


class Recorder(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.seen.append((self.path, self.headers.get("Authorization"), f"{self.headers}{body}"))
        reply = json.dumps({"active": True, "username": "ada"}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = shlex.split("req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=t -addext subjectAltName=IP:127.0.0.1")
    openssl = find_program("openssl", "apt install openssl")
    subprocess.run([openssl, *command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.seen, server.certificate, server.url = [], certificate, f"https://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def computer(server, settings, tmp_path):
    """It has every kind of kaggle.com credential."""
    settings.PODIUM_URL = server.url
    computer = Workstation(
        tmp_path / "home",
        server.url,
        PODIUM_TOKEN=TOKEN,
        REQUESTS_CA_BUNDLE=str(server.certificate),
        KAGGLE_API_TOKEN=KAGGLE_SECRET,
        KAGGLE_USERNAME="ada",
        KAGGLE_KEY=KAGGLE_SECRET,
    )
    computer.write("podium_kaggle.py", Client().get("/api/v1/podium_kaggle.py").content)
    computer.write(".kaggle/access_token", KAGGLE_SECRET)
    computer.write(".kaggle/kaggle.json", json.dumps({"username": "ada", "key": KAGGLE_SECRET}))
    computer.write(".kaggle/credentials.json", json.dumps({"refresh_token": KAGGLE_SECRET, "username": "ada"}))
    return computer


def test_credentials_never_cross_and_certificates_are_checked(computer, server):
    printed = computer.python(f"""
import os
del os.environ["KAGGLE_API_TOKEN"]
import podium_kaggle, kaggle, kagglehub, kagglesdk, requests
del os.environ["PODIUM_TOKEN"]
assert "{TOKEN}" not in repr([dict(os.environ), kaggle.api.config_values]), "Other programs would find it there."
kagglehub.config.set_kaggle_api_token("{KAGGLE_SECRET}")
with kagglehub.clients.build_kaggle_client() as hub:
    hub.competitions.competition_api_client.list_data_files()
kaggle.api.competitions_list()
try:
    kagglesdk.KaggleCredentials.load(kaggle.api.build_kaggle_client()).get_access_token()
except ValueError as refusal:
    print(refusal)
del os.environ["REQUESTS_CA_BUNDLE"]
try:
    kaggle.api.competitions_list()
except requests.exceptions.SSLError:
    print("Certificate refused.")
""")
    assert "not GenerateAccessToken.\nCertificate refused." in printed
    computer.kaggle("competitions", "list")
    own_check, *from_clients = server.seen
    assert TOKEN in own_check[2]
    assert {path.rpartition("/")[2] for path, _, _ in from_clients} == {
        "IntrospectToken",
        "ListDataFiles",
        "ListCompetitions",
    }
    assert {credential for _, credential, _ in server.seen} == {None, f"Bearer {TOKEN}"}
    assert not any(KAGGLE_SECRET in text for _, _, text in server.seen)
    assert (computer.folder / ".kaggle" / "credentials.json").exists()


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"PODIUM_TOKEN": ""}, "Set PODIUM_TOKEN"),
        ({"PODIUM_TOKEN": KAGGLE_SECRET}, "It starts with podium_"),
        ({"REQUESTS_CA_BUNDLE": ""}, "CERTIFICATE_VERIFY_FAILED"),
    ],
)
def test_it_stops_with_one_line_and_sends_nothing(computer, server, env, message):
    (line,) = computer.kaggle("competitions", "list", status=1, **env).splitlines()
    assert message in line
    assert server.seen == []


def test_it_stops_when_the_client_has_changed_inside(computer, server):
    computer.write("site/kagglesdk/__init__.py", "")
    computer.write("site/kagglesdk/kaggle_http_client.py", "class KaggleHttpClient:\n    def call(self): ...\n")
    assert "works differently inside" in computer.kaggle("competitions", "list", status=1)
    assert server.seen == []


def test_the_workstation_notices_a_connection_to_another_port(computer):
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(AssertionError, match="another address"):
        computer.python(f"import socket; socket.socket().connect({other.getsockname()})")
