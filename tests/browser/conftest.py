import threading

import pytest
from django.db import connection

from tests.browser.people import Visitor
from tests.builders import run_workers


@pytest.fixture
def site_in_process(live_server, transactional_db):
    """The site in this process, for tests that move its clock or fill its database. A thread does the queued work."""
    finished = threading.Event()

    def work():
        while not finished.wait(0.1):
            run_workers()
        connection.close()

    worker = threading.Thread(target=work)
    worker.start()
    yield live_server
    finished.set()
    worker.join()


@pytest.fixture
def visit(chromium):
    """Open browsers on a site. None of their pages may log an error or ask another host for anything."""
    visitors = []

    def open_browser(site, **options):
        visitors.append(Visitor(chromium, site, **options))
        return visitors[-1]

    yield open_browser
    for visitor in visitors:
        visitor.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
