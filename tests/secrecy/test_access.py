"""Every route and method against every role and state, as doors.txt has them."""

import re
from dataclasses import dataclass

import pytest
from django.core.files.storage import default_storage

from competitions.models import State
from submissions.models import Result
from tests.secrecy.doors import GROUPS, METHODS, ROLES, TOKENS, Door, doors, routes, rows
from tests.secrecy.inspection import hazards
from tests.secrecy.knocking import Reply, knock
from tests.secrecy.sandbox import empty_site
from tests.secrecy.scene import MARKS, Scene

pytestmark = pytest.mark.django_db

LOG = "competitions_auditentry"
ESTIMATES = {"leaderboard_analysis", "leaderboard_estimate", "leaderboard_extract", "competitions_competition"}
BOARD_PARTS = ("", "search/", "certainty/", "compare/")
PRIVATE_LOOKS = ("./exports/<name>/", "./flags/private/", *(f"./leaderboard/{part}" for part in BOARD_PARTS))
# All that a GET may write, apart from throttles' counters. No cookie opens the API, so no link can cause a logged look.
WRITTEN_BY_GET = {
    **{name: {"django_session"} for name in ("enter_code", "join_link", "team_link", "set_password")},
    **{name: {"competitions_archive"} for name in ("download_all", "./download/")},
    **{name: {"leaderboard_extract"} for name in ("judging", "flags", "./flags/")},
    **{name: {LOG} for name in ("./solution/preview/", "./solution/download/")},
    **{name: {LOG, *ESTIMATES} for name in PRIVATE_LOOKS},
    "inbox": {"notifications_notification"},
    "account_confirm_email": {"django_session"},  # allauth signs out whoever follows the link of another account.
}


@dataclass
class Walk:
    state: str
    access: str
    replies: list[Reply]
    # Each secret's text, and the roles that may get it.
    secrets: dict[str, tuple[str, set[str]]]

    def admits(self, reply):
        return reply.door.admits(reply.role, self.state, self.access)


def knocks(state, access, thorough):
    """All who must be refused; of those who must get in, all if `thorough`, and otherwise one."""
    for door in doors():
        if door.route.in_competition or "public" in door.audiences or (state, access) == ("open", "open"):
            roles = [role for role in ROLES if thorough or not (role in TOKENS and door.route.is_page)]
            admitted = [role for role in roles if door.admits(role, state, access)]
            yield from ((role, door) for role in roles if role not in admitted)
            if thorough or door.method == "GET" or (state, access) == ("open", "open"):
                yield from ((role, door) for role in (admitted if thorough else admitted[:1]))


def secrets_of(scene, state):
    competition, result = scene.host.competition, Result.objects.get(submission=scene.submission)
    staff, own = GROUPS["staff"], {"competitor", "competitor's token"}
    taking_part = staff | own | {"rival"}
    folder = str(competition.uid)
    return {
        "data": (MARKS["data"], staff if state in ("draft", "scheduled") else taking_part | {"admin"}),
        "submission": (MARKS["submission"], staff | own),
        "attachment": (MARKS["attachment"], taking_part if state == "revealed" else staff | own),
        "solution": (r"\b1,\d,Private", {"organizer"}),
        "exact score": (repr(result.public)[:12], staff),
        "private score": (f"{result.private:.5f}"[:-1], set(ROLES) if state == "revealed" else staff),
        "join code": (competition.join_code, {"organizer", "admin"}),  # An admin who steps in is an organizer.
        "seed": (str(competition.seed), set()),
        "key of a stored file": ("|".join(default_storage.listdir(folder)[1]), set()),
    }


CASES = [
    pytest.param(("open", "open", False), id="quick"),
    *(
        pytest.param(
            (state, access, access == "open" and state in ("open", "revealed")),
            id=f"{state}-{access}",
            marks=pytest.mark.slow,
        )
        for state in State.values
        for access in ("open", "code")
    ),
]


@pytest.fixture(scope="module", params=CASES)
def walk(request, django_db_setup, django_db_blocker):
    state, access, thorough = request.param
    with django_db_blocker.unblock(), empty_site() as clock:
        scene = Scene(clock, access=access)
        scene.move_to(state)
        replies = [knock(scene, role, door) for role, door in knocks(state, access, thorough)]
        return Walk(state, access, replies, secrets_of(scene, state))


def test_the_table_lists_every_route_and_no_other():
    listed = {(method, name) for method, name, *_ in rows()}
    assert {name for _, name in listed} == set(routes())
    operations = {
        (method, route.name)
        for route in routes().values()
        for method in METHODS
        if hasattr(route.endpoint, method.lower())
    }
    assert operations == {(method, name) for method, name in listed if routes()[name].endpoint}


def test_whoever_is_not_listed_is_turned_away_and_changes_nothing(walk):
    refused = [reply for reply in walk.replies if not walk.admits(reply)]
    assert len(refused) > 800
    assert not [str(reply) for reply in refused if not reply.turned_away]
    assert not [f"{reply} changed {set(reply.changed)}" for reply in refused if reply.changed]


def test_whoever_is_listed_gets_in(walk):
    """Without this, a wrong id or a malformed body would pass for a refusal."""
    admitted = [reply for reply in walk.replies if walk.admits(reply)]
    assert len(admitted) > 80
    assert not [str(reply) for reply in admitted if reply.turned_away or (reply.status >= 400 and reply.status != 409)]


def test_reading_writes_nothing_but_the_stated(walk):
    reads = (reply for reply in walk.replies if reply.door.method == "GET")
    written = {str(it): it.changed - WRITTEN_BY_GET.get(it.door.route.name, set()) for it in reads}
    assert not {reply: tables for reply, tables in written.items() if tables}


def test_secrets_reach_only_those_entitled_by_whatever_route(walk):
    texts = [(reply, reply.observable) for reply in walk.replies]
    for name, (pattern, entitled) in walk.secrets.items():
        told = [reply for reply, text in texts if re.search(pattern, text)]
        assert not [f"{name}: {reply}" for reply in told if reply.role not in entitled]
        if walk.state == "open" and walk.access == "open" and entitled and name != "exact score":
            assert told, f"The {name} is in no reply, so the search for it proves nothing."
        if name == "solution" or (name == "private score" and walk.state != "revealed"):
            assert not [f"{name}, not logged: {reply}" for reply in told if LOG not in reply.changed]


def test_hostile_text_stays_text_under_a_strict_policy(walk):
    assert sum(b"&lt;x-evil" in reply.body for reply in walk.replies) > 50
    assert not {f"{reply.door}: {hazard}" for reply in walk.replies for hazard in hazards(reply)}


@pytest.mark.slow
def test_a_method_that_is_not_listed_does_no_more_than_a_get():
    listed = {(door.method, door.route) for door in doors()}
    reads = {door.route: door for door in reversed(doors()) if door.method == "GET"}
    faults = []
    with empty_site() as clock:
        scene = Scene(clock)
        for route, known in {door.route: door for door in reversed(doors())}.items():
            read = reads.get(route)
            for method in (it for it in METHODS if (it, route) not in listed):
                for role in ("competitor", "organizer", "admin") if route.is_page else ("organizer",):
                    reply = knock(scene, role, Door(method, route, (read or known).given))
                    as_read = read and not route.endpoint and read.admits(role, "open", "open")
                    allowed = WRITTEN_BY_GET.get(route.name, set()) if as_read else set()
                    if not (reply.turned_away or as_read) or reply.changed - allowed:
                        faults.append(f"{reply} changed {set(reply.changed)}")
    assert not faults


def test_no_page_takes_a_form_from_another_site():
    forms = [door for door in doors() if door.route.is_page and door.method != "GET"]
    with empty_site() as clock:
        scene = Scene(clock)
        replies = [knock(scene, "organizer", door, checks_csrf=True) for door in forms]
    assert not [str(reply) for reply in replies if reply.status != 403 or b"csrf" not in reply.body.lower()]


def test_the_key_of_a_stored_file_is_no_address(client):
    with empty_site() as clock:
        key = Scene(clock).host.competition.solution.source_key
        assert default_storage.exists(key)
        for folder in ("", "media/", "files/", "static/", f"static/../..{default_storage.location}/"):
            assert client.get(f"/{folder}{key}", follow=True).status_code == 404
