import os
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import pytest
import requests

from tests.operations.contest import Contest, file_of
from tests.services import RunningSite, missing, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def small_disk(tmp_path):
    mount = subprocess.run(["sh", "-c", 'mount -t tmpfs -o size=80m tmpfs "$0"', tmp_path], capture_output=True)
    if mount.returncode:
        missing("Mounting a small file system takes root on Linux.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(path, leaving=0):
    with suppress(OSError), path.open("ab", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096 * 16))
    os.truncate(path, path.stat().st_size - leaving)


def test_disk_fills_up(small_disk):
    with RunningSite(PODIUM_DATA_DIR=small_disk / "data") as site:
        contest = Contest(site)
        with contest.burst() as replies:
            too_much = {"file": ("big.csv", bytes(40_000_000))}
            assert contest.request("POST", "files/", files=too_much).status_code == 507
            fill(small_disk / "ballast")
            assert requests.get(f"{site.url}/healthz").status_code == 503
            assert contest.upload(contest.teams[0]).json()["code"] == "storage_failed"
            time.sleep(5)
            (small_disk / "ballast").unlink()
        assert {201, 507} <= {reply.status_code for reply in replies} <= {201, 503, 507}
        # With too little room for uploads, the rest still works: scoring, closing and the reveal.
        fill(small_disk / "ballast", leaving=20_000_000)
        assert contest.upload(contest.teams[0]).status_code == 507
        contest.assert_nothing_lost()
        assert not list((site.data_dir / "tmp").iterdir())


def begin_upload(site, contest, short_by):
    """Send all of an upload but its last bytes. All that is sent of the file would score."""
    url = f"{site.url}/api/v1/competitions/{contest.slug}/submissions/"
    request = requests.Request("POST", url, files={"file": ("p.csv", file_of(5) + "\n" * 200_000)}).prepare()
    headers = {"Host": "127.0.0.1", "Authorization": f"Bearer {contest.teams[0].token}", **request.headers}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    client = socket.create_connection(("127.0.0.1", site.port), timeout=30)
    client.sendall(f"POST {request.path_url} HTTP/1.1\r\n{head}\r\n".encode() + request.body[:-short_by])
    return client


def test_connections_stall_and_drop_mid_upload(start_site):
    site = start_site()
    contest = Contest(site)
    with contest.burst(), ExitStack() as stalled:
        # More of them than the site has database connections.
        clients = [stalled.enter_context(begin_upload(site, contest, n)) for n in (3, 20, 1000, 100_000) * 10]
        contest.await_uploads()
        for client in clients[:20]:
            client.shutdown(socket.SHUT_WR)
            assert client.recv(12) == b"HTTP/1.1 400"
    contest.assert_nothing_lost()
    assert contest.submissions().keys() == contest.sent.keys()
    wait_for(lambda: not list((site.data_dir / "tmp").iterdir()), 10)
