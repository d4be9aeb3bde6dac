import os
from contextlib import ExitStack

import environ
import pytest
from django.db import connections
from kombu.transport import memory
from playwright.sync_api import sync_playwright

from tests.services import CHECKOUT, Postgres, Redis, RunningSite, find_program, missing

SHARED_DATA = CHECKOUT.parent / "shared" / "data"
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def pytest_addoption(parser):
    parser.addoption(
        "--database",
        choices=["sqlite", "postgresql"],
        default="sqlite",
        help="postgresql: run only the tests that use the database, on a throw-away server",
    )


def pytest_collection_modifyitems(config, items):
    def suits_database(item):
        if config.getoption("database") == "sqlite":
            return not item.get_closest_marker("postgresql")
        return item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)

    config.hook.pytest_deselected(items=[item for item in items if not suits_database(item)])
    items[:] = filter(suits_database, items)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each xdist process has a data folder and a server of its own, so the databases' names need not differ."""
    if request.config.getoption("database") == "postgresql":
        database = connections.settings["default"]
        connections["default"].close()
        del connections["default"]
        database.update(environ.Env.db_url_config(request.getfixturevalue("postgres").url()), OPTIONS={})
        database["TEST"]["NAME"] = None


@pytest.fixture(autouse=True)
def empty_queues():
    """The sweep counts the messages that wait, so no test may see another's."""
    memory.Channel.queues.clear()


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        missing("Real competition data is not at ../shared/data.")
    return SHARED_DATA


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """A new, empty database."""
    return postgres.new_database()


@pytest.fixture
def redis_url():
    with Redis() as server:
        yield server.url


@pytest.fixture(scope="session")
def live_site():
    """One embedded site for all tests that use names of their own."""
    with RunningSite() as site:
        yield site


@pytest.fixture
def start_site():
    with ExitStack() as sites:
        yield lambda demo=False, **env: sites.enter_context(RunningSite(demo, **env))


@pytest.fixture(scope="session")
def chromium():
    program = find_program("chromium", "apt install chromium")
    # Playwright leaves an event loop running in this thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)
        yield browser
        browser.close()
