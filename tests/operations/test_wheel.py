import re
import subprocess
import sys

import pytest
import requests

from tests.operations.contest import Contest
from tests.services import CHECKOUT, RunningSite


@pytest.mark.slow
def test_the_wheel_does_the_main_job_away_from_the_checkout(tmp_path):
    """In a new environment, with none of the development tools. It downloads the libraries."""
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, CHECKOUT], check=True)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    programs, [wheel] = tmp_path / "venv" / "bin", tmp_path.glob("*.whl")
    install = [programs / "pip", "install", "--quiet", "--no-compile", "--constraint", CHECKOUT / "constraints.txt"]
    subprocess.run([*install, wheel], check=True)

    with RunningSite(demo=True, program=[programs / "podium"], PYTHONPATH="") as site:
        assert "could not be added" not in site.log
        contest = Contest(site)
        for team in contest.teams:
            contest.upload(team)
        contest.assert_nothing_lost()
        for page in (site.setup_link, f"{site.url}/competitions/{contest.slug}/leaderboard/"):
            assets = re.findall(r'"(/static/[^"#]+)', requests.get(page).text)
            assert any(".css" in asset for asset in assets)
            assert all(requests.get(site.url + asset).ok for asset in assets)
