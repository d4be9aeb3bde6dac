"""How often one address may sign up and sign in. A whole hall shares one, so the limits are wide.

django-allauth counts under a lock for each address, and turns away whoever waits a second for it: a hall would.
"""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from accounts.refusals import Refusal
from accounts.throttle import Throttle
from podium.addresses import client_network
from podium.web.refusals import refusal_page

ATTEMPTS = {
    "account_signup": Throttle("sign-ups", 1200, 60, "Too many people are signing up from your network."),
    "account_login": Throttle("sign-ins", 1200, 60, "Too many people are signing in from your network."),
}
FAILED_SIGN_INS = Throttle("failed-sign-ins", 600, 60, "Too many sign-ins from your network have failed.")


class AddressLimitMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if _posted_to(request) == "account_login" and response.status_code == 200:  # The form again, not a redirect.
            FAILED_SIGN_INS.record(client_network(request))
        return response

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if (name := _posted_to(request)) in ATTEMPTS:
            address = client_network(request)
            try:
                ATTEMPTS[name].check(address)
                if name == "account_login":
                    FAILED_SIGN_INS.check(address)
            except Refusal as refusal:
                return refusal_page(request, refusal)
            ATTEMPTS[name].record(address)
        return None


def _posted_to(request: HttpRequest) -> str:
    return getattr(request.resolver_match, "url_name", "") if request.method == "POST" else ""
