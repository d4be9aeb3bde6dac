"""Workers and whole sites that die during a burst of uploads."""

import os
import signal

import pytest

from tests.operations.contest import Contest
from tests.operations.faults.traps import HANGS, KILLS, SLOW_TO_RESCORE, STALLS_ONCE, TRAPPED
from tests.operations.processes import alive, descendants, paused, stalled_worker
from tests.services import wait_for

pytestmark = pytest.mark.slow


def test_worker_killed_mid_score(start_site):
    site = start_site(**TRAPPED)
    contest = Contest(site)
    with contest.burst():
        contest.upload(contest.teams[0], STALLS_ONCE)
        os.kill(stalled_worker(site), signal.SIGKILL)
    contest.assert_nothing_lost()
    assert len(descendants(site, "worker scoring")) == 2


def test_whole_site_killed(start_site):
    site = start_site(**TRAPPED)
    contest = Contest(site)
    with contest.burst():
        contest.upload(contest.teams[0], STALLS_ONCE)
        stalled_worker(site)
        everyone = descendants(site)
        for pid in [site.process.pid, *everyone]:
            os.kill(pid, signal.SIGKILL)
        site.process.wait()
        wait_for(lambda: not alive(everyone))
        # A power cut can leave messages empty, too.
        for message in site.data_dir.glob("queue/*/*.json"):
            message.write_text("")
        site.start()
    contest.assert_nothing_lost()


def test_files_that_kill_or_hang_their_worker_fail_alone(start_site):
    site = start_site(PODIUM_SCORING_SECONDS=2, **TRAPPED)
    contest = Contest(site)
    with contest.burst():
        bad = [contest.upload(contest.teams[0], value).json()["id"] for value in (KILLS, HANGS)]
        wait_for(lambda: (site.data_dir / "scored").read_text().count(f",{KILLS}\n") == 2)
    contest.assert_nothing_lost(failed=bad)
    for number in bad:
        assert "cost no quota" in contest.submissions(contest.teams[0])[number]["error"]


def test_slow_work_holds_up_neither_scoring_nor_the_sweep(start_site):
    site = start_site(**TRAPPED)
    rescored, contest = Contest(site), Contest(site)
    rescored.upload(rescored.teams[0], SLOW_TO_RESCORE)
    rescored.await_scores()
    rescored.call("PUT", "solution/", files={"file": ("s.csv", "id,y\n1,1\n2,1\n3,1\n4,1\n")})
    assert descendants(site, "worker slow") == [stalled_worker(site)]

    with paused(descendants(site, "worker scoring")), contest.burst():
        for message in site.data_dir.glob("queue/scoring/*.json"):
            message.unlink(missing_ok=True)
    contest.assert_nothing_lost()
