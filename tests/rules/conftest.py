from datetime import UTC, datetime

import pytest
import time_machine

from tests.builders import make_competition


@pytest.fixture
def clock():
    """Stands still at noon on 1 March 2027 until a test moves it."""
    with time_machine.travel(datetime(2027, 3, 1, 12, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def host(db, clock):
    return make_competition()
