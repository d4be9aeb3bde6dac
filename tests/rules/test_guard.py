"""The guarded public board."""

from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from accounts.refusals import Refusal
from competitions import editing, lifecycle
from leaderboard import reveal, trends
from leaderboard.boards import open_board
from scoring import Solution
from scoring.uncertainty import standard_error
from submissions import corrections, grading, history, rulings, visibility
from submissions.guard import Rung, climb
from tests.builders import SOLUTION, join, make_competition, run_workers, submit, upload


def seen(viewer):
    viewer.competition.refresh_from_db()
    return history.show(viewer, visibility.submissions_for(viewer).reverse())


def board(viewer, name="public"):
    viewer.competition.refresh_from_db()
    return [(row.team, row.score) for row in open_board(viewer, name)[:]]


@pytest.fixture
def host(db):
    return make_competition(guarded=True, guard_step=1.0, daily_limit=20)


def test_a_score_shows_only_when_it_beats_the_last_released_one_by_more_than_the_step(host):
    team = join(host, "climber")
    for public in (5, 4.5, 4, 3.875, 6):
        submit(team, public)
    assert [(it.public_score, it.withheld) for it in seen(team)] == [
        (5, False),
        (None, True),
        (None, True),
        (3.875, False),
        (None, True),
    ]
    assert [score for _, score in trends.leaders_paths(open_board(team, "public"))["climber"]] == [5, 3.875]


def test_withheld_scores_move_neither_ranks_nor_automatic_picks(host):
    team, rival = join(host, "climber"), join(host, "rival")
    submit(rival, 4.75, 9)
    for public, private in ((5, 3), (4.25, 1), (8, 2)):
        submit(team, public, private)
    assert board(team) == [("rival", 4.75), ("climber", 5)]
    assert [it.automatic_final for it in seen(team)] == [True, False, True]
    lifecycle.close(host)
    submit(team, 0.5)
    assert seen(team)[-1].withheld
    reveal.reveal(host)
    assert board(team, "private")[0] == ("climber", 2)
    assert board(team) == [("rival", 4.75), ("climber", 5)]
    assert [it.public_score for it in seen(team)] == [5, 4.25, 8, 0.5]


def test_a_released_score_stays_when_an_earlier_file_is_scored_after_it(host):
    team = join(host)
    first, second = (submit(team, public, grade=False) for public in (5, 4.5))
    grading.grade(second.pk)
    grading.grade(first.pk)
    assert [it.public_score for it in seen(team)] == [None, 4.5]


def test_the_ladder_is_climbed_anew_after_an_invalidation_and_after_a_rescore(host):
    team = join(host, "climber")
    first, *_ = (submit(team, public) for public in (5, 4.5, 9))
    rulings.invalidate(host, first.pk, "Wrong file.")
    assert board(team) == [("climber", 4.5)]
    corrections.set_solution(host, upload(SOLUTION.replace(",0,", ",10,")))
    run_workers()
    assert [it.public_score for it in seen(team)] == [None, 5.5, 1]


def test_the_default_step_is_one_standard_error(db):
    rows = range(400)
    solution = "id,y,Usage\n" + "".join(f"{row},0,{'Public' if row % 2 else 'Private'}\n" for row in rows)
    team = join(make_competition(solution, guarded=True))
    # Half of the 200 public errors are 2 above the others, so their mean has a standard error of about 0.071.
    for least in (1, 0.95, 0.9):
        submit(team, text="id,y\n" + "".join(f"{row},{least + (row % 4) // 2 * 2}\n" for row in rows))
    assert [it.public_score for it in seen(team)] == [2, None, 1.9]


def test_the_guard_is_fixed_at_the_opening(host):
    with pytest.raises(Refusal, match="guard cannot change"):
        editing.update_settings(host, guarded=False)
    upcoming = make_competition(starts_at=timezone.now() + timedelta(days=1))
    editing.update_settings(upcoming, guarded=True)
    assert upcoming.competition.guarded


def test_the_boosting_attack_fools_the_plain_board_but_not_the_guarded_one(tmp_path):
    rows, tries = 4000, 400

    def write(name, labels, usage=lambda row: ""):
        lines = "".join(f"{row},{label}{usage(row)}\n" for row, label in enumerate(labels))
        (tmp_path / name).write_text(f"id,y{',Usage' if usage(0) else ''}\n{lines}")
        return tmp_path / name

    def attack(seed):
        random = np.random.default_rng(seed)
        truth, guesses = random.integers(2, size=rows), random.integers(2, size=(tries, rows))
        errors = (guesses != truth).mean(axis=1)
        answers = write("solution", [*truth, 0, 1], lambda row: ",Public" if row < rows else ",Private")
        solution = Solution.from_file(answers, metric="accuracy")
        # Coin flips all have the same standard error, to four digits.
        step = standard_error(solution, solution.read(write("guess", [*guesses[0], 0, 0])))

        def vote(lucky):
            return ((guesses[lucky].mean(axis=0) > 0.5) != truth).mean()

        rungs = [Rung(number, error, step, False) for number, error in enumerate(errors)]
        released = list(climb(rungs))
        final = vote([number for number in released if errors[number] <= 0.5] or released)
        shown = [*errors, final][list(climb([*rungs, Rung(tries, final, step, False)]))[-1]]
        return vote(errors <= 0.5), shown

    plain, guarded = np.mean([attack(seed) for seed in range(20)], axis=0)
    assert plain == pytest.approx(0.43, abs=0.01)
    assert guarded >= 0.47
