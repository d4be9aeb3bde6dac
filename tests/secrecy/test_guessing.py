"""Guessing passwords and join codes is slowed, and a room behind one address is not locked out."""

import pytest
from django.contrib.auth import get_user
from django.test import Client

from accounts.users import create_user
from competitions import join_codes
from tests.builders import make_competition, make_user
from tests.secrecy.sandbox import empty_site

pytestmark = pytest.mark.django_db

PASSWORD = "a long way round"
ROOM = 40  # More than allauth lets sign in, or fail to, from one address by default.


@pytest.fixture
def clock(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    with empty_site() as clock:
        yield clock


def signs_in(browser, name, password, **request):
    browser.cookies.clear()
    browser.post("/accounts/login/", {"login": name, "password": password}, **request)
    return get_user(browser).is_authenticated


def test_an_account_takes_ten_wrong_passwords_in_five_minutes_from_anywhere(clock, client):
    create_user("victim", PASSWORD)
    create_user("neighbour", PASSWORD)
    for number in range(10):
        spelling = ("victim", "VICTIM", " Victim ")[number % 3]
        assert not signs_in(client, spelling, "wrong", REMOTE_ADDR=f"192.0.2.{number}")
    assert not signs_in(client, "victim", PASSWORD)
    assert not signs_in(client, "vıctım", PASSWORD)  # PostgreSQL has the same capital for “ı” and “i”.
    assert signs_in(client, "neighbour", PASSWORD)
    clock.shift(301)
    assert signs_in(client, "victim", PASSWORD)


def test_another_host_header_buys_no_more_guesses(clock, client, settings):
    """A site without PODIUM_URL answers to any host name."""
    settings.PODIUM_URL = ""
    create_user("victim", PASSWORD)
    for number in range(10):
        assert not signs_in(client, "victim", "wrong", headers={"Host": f"name{number}.example"})
    assert not signs_in(client, "victim", PASSWORD, headers={"Host": "another.example"})


def test_a_room_signs_up_mistypes_and_joins_from_one_address(clock, client):
    code = make_competition(access="code").competition.join_code
    for number in range(ROOM):
        client.cookies.clear()
        assert client.get("/join/MISTYPED/").status_code == 404
        assert client.post("/accounts/signup/", {"username": f"seat{number}", "password1": PASSWORD}).status_code == 302
        assert not signs_in(client, f"seat{number}", "mistyped")
        assert signs_in(client, f"seat{number}", PASSWORD)
        assert client.get(f"/join/{code}/").status_code == 302


def test_an_account_that_guesses_codes_is_stopped_alone(clock, client):
    link = f"/join/{make_competition(access='code').competition.join_code}/"
    client.force_login(make_user())
    assert [client.get("/join/", {"code": "WRONG"}).status_code for _ in range(11)] == [404] * 10 + [429]
    assert client.get(link).status_code == 429
    assert Client().get(link).status_code == 302
    clock.shift(301)
    assert client.get(link).status_code == 302


def test_visitors_who_guess_codes_are_stopped_by_address_but_not_those_signed_in(clock, client):
    link = f"/join/{make_competition(access='code').competition.join_code}/"
    for _ in range(join_codes.BY_ADDRESS.limit - 1):
        join_codes.BY_ADDRESS.record("127.0.0.1")
    assert client.get("/api/v1/competitions/", {"code": "WRONG"}).status_code == 404
    assert client.get(link, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 429
    assert client.get(link, REMOTE_ADDR="192.0.2.1").status_code == 302
    client.force_login(make_user())
    assert client.get(link).status_code == 302
