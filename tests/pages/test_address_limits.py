from dataclasses import replace

import pytest
from allauth.core.internal import ratelimit
from django.test import Client

from podium.web import address_limits
from tests.builders import make_user

pytestmark = pytest.mark.django_db
PASSWORD = "a long password"


@pytest.fixture(autouse=True)
def one_minute(time_machine):
    time_machine.move_to("2031-03-04 12:00:00Z", tick=False)


def sign_up(name, address="10.0.0.1"):
    form = {"username": name, "password1": PASSWORD}
    return Client(REMOTE_ADDR=address).post("/accounts/signup/", form).status_code


def sign_in(name, password=PASSWORD, address="10.0.0.1"):
    return Client(REMOTE_ADDR=address).post("/accounts/login/", {"login": name, "password": password}).status_code


def test_people_at_one_address_wait_for_no_common_lock(monkeypatch):
    locks, real = [], ratelimit.cache_lock
    monkeypatch.setattr(ratelimit, "cache_lock", lambda key: locks.append(key) or real(key))
    assert (sign_up("ada"), sign_in("ada")) == (302, 302)
    assert locks and not [key for key in locks if "10.0.0.1" in key]


def test_sign_ups_and_sign_ins_are_limited_by_address(monkeypatch):
    for name, throttle in address_limits.ATTEMPTS.items():
        monkeypatch.setitem(address_limits.ATTEMPTS, name, replace(throttle, limit=1))
    assert [sign_up("ada"), sign_up("bob"), sign_up("bob", "10.0.0.2")] == [302, 429, 302]
    assert [sign_up("cy", "2001:db8::1"), sign_up("dee", "2001:db8::2")] == [302, 429]
    assert [sign_in("ada"), sign_in("bob"), sign_in("bob", address="10.0.0.2")] == [302, 429, 302]


def test_only_failures_count_towards_the_limit_on_failures(monkeypatch):
    monkeypatch.setattr(address_limits, "FAILED_SIGN_INS", replace(address_limits.FAILED_SIGN_INS, limit=1))
    make_user("ada", password=PASSWORD)
    assert [sign_in("ada"), sign_in("ada"), sign_in("ada", "wrong"), sign_in("ada")] == [302, 302, 200, 429]
