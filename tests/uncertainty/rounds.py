"""A small regression contest on the site, whose teams differ by how noisy their predictions are."""

import numpy as np
from django.test import Client

from competitions import lifecycle
from leaderboard.analysis import work
from leaderboard.analysis.models import Analysis
from leaderboard.boards import open_board
from leaderboard.reveal import reveal
from tests.builders import join, make_competition, submit

ROWS, PUBLIC_ROWS = 300, 100
TRUTH = np.random.default_rng(0).normal(size=ROWS)


def solution(truth=TRUTH):
    usage = ["Public"] * PUBLIC_ROWS + ["Private"] * (ROWS - PUBLIC_ROWS)
    return "id,y,Usage\n" + "".join(f"{row},{truth[row]},{usage[row]}\n" for row in range(ROWS))


def guesses(noise, seed):
    return TRUTH + np.random.default_rng(seed).normal(0, noise, ROWS)


def as_file(values, order=range(ROWS)):
    return "id,y\n" + "".join(f"{row},{values[row]}\n" for row in order)


def play(noises=(0.5, 0.5, 2), truth=TRUTH, **settings):
    host = make_competition(solution(truth), **settings)
    teams = [join(host, team_name=f"Team {place}") for place in range(len(noises))]
    for seed, (team, noise) in enumerate(zip(teams, noises, strict=True), 1):
        submit(team, text=as_file(guesses(noise, seed)))
    return host, teams


def finish(host):
    lifecycle.close(host)
    reveal(host)


def analyse():
    for analysis_id in Analysis.objects.exclude(due_at=None).values_list("pk", flat=True):
        work.work_on(analysis_id)


def board_of(viewer, name="private"):
    viewer.competition.refresh_from_db()
    return open_board(viewer, name, preview=True)


def browser_of(viewer):
    client = Client()
    client.force_login(viewer.user)
    return client
