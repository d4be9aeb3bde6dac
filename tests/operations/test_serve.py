import os
import signal
import socket

import pytest
import requests

from tests.operations.contest import Contest
from tests.operations.processes import alive, descendants
from tests.services import Installation, wait_for


@pytest.fixture(scope="module")
def contest(live_site):
    return Contest(live_site, teams=1)


def test_broken_messages_stall_nothing(live_site, contest):
    queue = live_site.data_dir / "queue" / "scoring"
    queue.mkdir(exist_ok=True)
    workers = descendants(live_site, "worker")
    for number, broken in enumerate(["", '{"body": "half', "[]", "{}", '{"properties": {"delivery_tag": "x"}}']):
        (queue / f"0-{number}.json").write_text(broken)
    contest.upload(contest.teams[0])
    contest.await_scores()
    wait_for(lambda: not list(queue.glob("0-*")))
    assert descendants(live_site, "worker") == workers


def test_doctor_scores_a_file_and_leaves_nothing_behind(live_site):
    before = set((live_site.data_dir / "files").iterdir())
    assert "a worker scored a file correctly" in live_site.run("doctor", "--wait", 60).stdout
    assert set((live_site.data_dir / "files").iterdir()) == before


def test_a_visitor_cannot_move_the_links_of_a_page(live_site):
    moved = requests.get(f"{live_site.url}/elsewhere/", headers={"SCRIPT_NAME": "/elsewhere"}, timeout=30)
    assert moved.status_code == 404


def test_a_second_site_on_one_folder_is_refused(live_site):
    done = live_site.run("serve", "--bind", "127.0.0.1:0", check=False)
    assert done.returncode == 1
    assert f"already running on {live_site.data_dir}" in done.stderr


def test_a_taken_port_is_named():
    with Installation() as site, socket.create_server(("127.0.0.1", site.port)):
        done = site.run("serve", "--bind", f"127.0.0.1:{site.port}", check=False)
    assert done.returncode == 1
    assert f"Another program is using port {site.port}" in done.stderr


@pytest.mark.slow
def test_children_are_replaced_and_never_left_behind(start_site):
    # A shell's background job ignores Ctrl-C, and the site would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    site = start_site(PODIUM_WEB_PROCESSES=2)
    assert requests.get(site.setup_link).ok
    wait_for(lambda: len(descendants(site, "cli web")) == 1 + 2)  # The first one answers before the last is forked.
    first = descendants(site)
    for command in ("web", "worker scoring", "worker slow", "beat"):
        os.kill(descendants(site, f"cli {command}")[0], signal.SIGKILL)
    site.run("doctor", "--wait", 60)
    wait_for(lambda: len(descendants(site)) == len(first), 10)
    assert len(alive(first)) == 1  # The other scoring worker.

    for how in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        children = descendants(site)
        site.halt(how)
        assert site.process.returncode == (-how if how == signal.SIGKILL else 0)
        wait_for(lambda children=children: not alive(children), 10 if how == signal.SIGKILL else 1)
        site.start()


@pytest.mark.slow
def test_doctor_names_what_is_missing():
    with Installation() as site:
        site.env["PODIUM_URL"] = site.url
        site.run("migrate")
        done = site.run("doctor", "--wait", 0.5, check=False)
    assert done.returncode == 1
    assert "Not well: scoring, slow queue, scheduler, web." in done.stderr
