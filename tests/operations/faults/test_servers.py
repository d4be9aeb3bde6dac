"""Redis, PostgreSQL and a cluster's hosts failing during a burst of uploads."""

import os
import signal
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.operations.contest import Contest
from tests.operations.faults.traps import FREEZES_ONCE, TRAPPED
from tests.operations.processes import descendants, paused, stalled_worker
from tests.services import Postgres, Redis, RunningSite, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def database():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def broker():
    with Redis() as server:
        yield server


@pytest.fixture(scope="module")
def site(database, broker):
    with RunningSite(DATABASE_URL=database.url(), REDIS_URL=broker.url, **TRAPPED) as site:
        yield site


def test_every_task_delivered_twice(site, broker):
    contest, workers = Contest(site), descendants(site, "worker scoring")
    wait_for(lambda: sum(client["cmd"] == "brpop" for client in broker.client.client_list()) == 3)
    with paused(workers), contest.burst():
        # Each copy lies next to its twin, so the two workers race for it.
        twins = [message for message in broker.client.lrange("scoring", 0, -1) for _ in range(2)]
        broker.client.rpush("scoring", *twins)
    contest.assert_nothing_lost()
    tally = Counter((site.data_dir / "scored").read_text().splitlines())
    assert {tally[f"4,{value}"] for _, value in contest.sent.values()} == {1}


def test_redis_hangs_then_dies_and_comes_back_empty(site, broker):
    contest = Contest(site)
    with contest.burst() as replies:
        broker.process.send_signal(signal.SIGSTOP)
        contest.await_uploads(20)
        # Were uploads waiting for the broker, each would take at least its timeout of two seconds.
        assert statistics.median(reply.elapsed.total_seconds() for reply in replies[-15:]) < 1.5
        broker.halt()
        contest.await_uploads(20)
        assert requests.get(f"{site.url}/healthz").ok
        broker.start()
        contest.await_uploads()
        broker.client.flushall()
    assert {reply.status_code for reply in replies} == {201}
    contest.assert_nothing_lost()


def test_postgresql_crashes_and_restarts(site, database):
    contest = Contest(site)
    with contest.burst() as replies:
        database.halt()
        assert requests.get(f"{site.url}/healthz").json()["failing"] == ["database"]
        time.sleep(3)
        database.start()
    assert {reply.status_code for reply in replies} == {201, 503}
    contest.assert_nothing_lost()


def test_a_host_falls_silent_with_the_competitions_lock(site):
    contest = Contest(site)
    with contest.burst() as replies:
        contest.upload(contest.teams[0], FREEZES_ONCE)
        frozen = stalled_worker(site)
        try:
            contest.await_uploads()
            wait_for(lambda: contest.board("public")[0][1] == FREEZES_ONCE or time.sleep(0.5))
        finally:
            os.kill(frozen, signal.SIGCONT)
    assert {reply.status_code for reply in replies} == {201}
    contest.assert_nothing_lost()


def test_a_crowd_stays_within_the_connection_limit(site, database):
    contest, start = Contest(site), threading.Barrier(300)

    def browse(_):
        start.wait()
        return [contest.request("GET", "leaderboard/").status_code for _ in range(2)]

    with ThreadPoolExecutor(300) as crowd:
        assert {status for visit in crowd.map(browse, range(300)) for status in visit} == {200}
    [(connections,)] = database.query("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'")
    assert connections <= 16 + 8  # The web host's, and those of the workers, the scheduler and this query.
