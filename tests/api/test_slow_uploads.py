"""Uploads that crawl or break off, against a running site."""

import socket
from contextlib import ExitStack

from urllib3 import encode_multipart_formdata

from tests.api.remote import Remote
from tests.builders import SOLUTION, predictions
from tests.services import wait_for

# More than the site has web processes, so that each of them gets some.
STALLED = 12


def test_stalled_uploads_hold_nobody_up_and_make_no_submission(live_site, tmp_path):
    host, ada = (Remote(live_site, it, "stalled") for it in live_site.addusers("stall-host", "staller", organizer=True))
    (tmp_path / "solution.csv").write_text(SOLUTION)
    (tmp_path / "entry.csv").write_text(predictions(1, 1))
    host.launch("mae", tmp_path / "solution.csv", access="open")
    ada.join()
    body, content_type = encode_multipart_formdata({"file": ("entry.csv", predictions(2, 2) + "\n" * 900_000)})
    head = (
        f"POST /api/v1/competitions/stalled/submissions/ HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        f"Authorization: Bearer {ada.token}\r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with ExitStack() as stack:
        stalled = [
            stack.enter_context(socket.create_connection(("127.0.0.1", live_site.port), 30)) for _ in range(STALLED)
        ]
        for connection in stalled:
            connection.sendall(head.encode() + body[:600_000])
        wait_for(lambda: len(list(live_site.data_dir.glob("tmp/**/*.upload.csv"))) >= STALLED, 30)
        assert ada.upload("POST", "./submissions/", tmp_path / "entry.csv").status_code == 201
        for connection in stalled:
            connection.shutdown(socket.SHUT_WR)
            assert connection.recv(12) == b"HTTP/1.1 400"
    assert ada.call("GET", "./submissions/")["count"] == 1
