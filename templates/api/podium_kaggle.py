"""Use the official Kaggle clients with the Podium site at the address below.

As a command:   python podium_kaggle.py competitions submit SLUG -f submission.csv -m "First try" --wait
In a notebook:  import podium_kaggle, and then use kaggle or kagglehub as usual.

It takes your Podium token from PODIUM_TOKEN, or asks for it. It changes no file and no other process,
so the plain `kaggle` command goes on working with kaggle.com.
"""

import getpass
import importlib
import inspect
import os
import re
import sys
from pathlib import Path

SITE = "{{ site|safe }}"

INTROSPECTION = ("security.OAuthService", "IntrospectToken")
SERVICES = ("competitions.CompetitionApiService", "api.v1.DiagnosticsService")
# All that the clients are told. The real token is added last, together with the address, so it goes nowhere else.
STAND_IN = "held-by-podium-launcher"


class PodiumError(ValueError):
    """The Kaggle command prints a ValueError as one line."""


def load(module):
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise PodiumError(f"{error}. With Python 3.11 or later, run: pip install --upgrade kaggle six") from None


def client_class():
    """The one class through which both clients send every call, if it still works as we know it."""
    try:
        found = load("kagglesdk.kaggle_http_client").KaggleHttpClient
        known = (
            list(inspect.signature(found._prepare_request).parameters)[1:]
            == ["service_name", "request_name", "request"]
            and "_prepare_request" in found.call.__code__.co_names
            and callable(load("kagglesdk.kaggle_env").get_access_token_from_env)
        )
    except AttributeError:
        known = False
    if not known:
        raise PodiumError(
            "This version of the Kaggle client works differently inside, so nothing was sent. "
            "Run: pip install kaggle==2.2.5 kagglesdk==0.1.40 six"
        )
    return found


def podium_token():
    token = os.environ.get("PODIUM_TOKEN", "")
    if not token and (__name__ != "__main__" or sys.stdin.isatty()):
        try:
            token = getpass.getpass(f"Your token for {SITE}: ")
        except EOFError:
            token = ""
    if not re.fullmatch(r"podium_[0-9a-f]+", token.strip()):
        raise PodiumError(f"Set PODIUM_TOKEN to a token from {SITE}/account/. It starts with podium_.")
    return token.strip()


def check_token(token):
    """The clients would answer a wrong token with advice about kaggle.com, and a dead site with a traceback."""
    requests = load("requests")
    try:
        address = f"{SITE}/api/v1/{'/'.join(INTROSPECTION)}"
        reply = requests.post(address, json={"token": token}, timeout=30, allow_redirects=False)
        reply.raise_for_status()
        active = reply.json()["active"]
    except requests.RequestException as error:
        raise PodiumError(f"Could not reach Podium at {SITE}: {error}") from None
    if not active:
        raise PodiumError(f"This token is unknown, revoked or expired. Make one at {SITE}/account/.")


def redirect(client, token):
    prepare = client._prepare_request

    def prepare_for_podium(self, service_name, request_name, request):
        introspecting = (service_name, request_name) == INTROSPECTION
        # Other calls can carry a kaggle.com credential in their body.
        if service_name not in SERVICES and not introspecting:
            raise PodiumError(f"Podium answers the competitions commands only, not {request_name}.")
        prepared = prepare(self, service_name, request_name, request)
        prepared.prepare_url(f"{SITE}/api/v1/{service_name}/{request_name}", None)
        prepared.headers["Authorization"] = f"Bearer {token}"
        prepared.headers.pop("Proxy-Authorization", None)
        if introspecting:
            prepared.prepare_body(None, None, json={"token": token})
        return prepared

    client._prepare_request = prepare_for_podium
    for name, module in list(sys.modules.items()):
        if name.startswith("kaggle") and hasattr(module, "get_access_token_from_env"):
            module.get_access_token_from_env = lambda: (STAND_IN, "podium_kaggle")


def separate_cache():
    """kagglehub knows a competition by its slug alone, and would take kaggle.com's "titanic" for this site's."""
    shared = Path(os.environ.get("KAGGLEHUB_CACHE") or Path.home() / ".cache" / "kagglehub")
    os.environ["KAGGLEHUB_CACHE"] = str(shared / re.sub(r"\W+", "-", SITE))
    os.environ["DISABLE_KAGGLE_CACHE"] = "1"


def connect():
    client, token = client_class(), podium_token()
    check_token(token)
    redirect(client, token)
    separate_cache()


if __name__ == "__main__":
    try:
        connect()
        load("kaggle.cli").main()
    except PodiumError as refusal:
        sys.exit(str(refusal))
else:
    connect()
