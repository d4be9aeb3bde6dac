"""The bucket bootstrap, held against the plain way of doing the same."""

from dataclasses import replace

import numpy as np
import pytest

from scoring import METRICS, MetricFailure, Predictions, custom_metric
from scoring.split import PRIVATE, PUBLIC
from scoring.targets.base import take_rows
from scoring.uncertainty import (
    Pick,
    Statistics,
    buckets_of,
    gather,
    head_to_head,
    noise_between,
    rank_teams,
    standard_error,
)
from scoring.uncertainty.bootstrap import resampled_scores
from scoring.uncertainty.buckets import deal, draws
from scoring.uncertainty.influence import INFLUENCES
from tests.uncertainty.contests import CUSTOM_MAE, Contest, solution_of

FAMILIES = ["rmse", "r2", "poisson_deviance", "f1", "f1_macro", "log_loss", "auc", "gini", "median_absolute_error"]


def score_rows(solution, case, rows):
    weights = None if case.weights is None else case.weights[rows]
    truth, predicted = take_rows(case.truth, rows), take_rows(case.predicted, rows)
    return solution.metric.compute(replace(case, truth=truth, predicted=predicted, weights=weights))


def private_case(solution, predictions):
    return solution.case(predictions, solution.splits[PRIVATE])


def pick_of(solution, values):
    predictions = Predictions(np.concatenate([values[:2], values]))
    return Pick(solution.evaluate(predictions).private, gather(solution, predictions, PRIVATE))


@pytest.mark.parametrize("name", METRICS)
def test_a_resample_scores_as_the_metric_does_on_its_rows(tmp_path, name):
    weighted = {"extra": {"w": np.arange(600) % 3 + 0.5}, "weight_column": "w"}
    contest = Contest(tmp_path, name, 600, **(weighted if METRICS[name].supports_weights else {}))
    solution, predictions = contest.solution, contest.predict(0.7)
    statistics = Statistics.from_bytes(gather(solution, predictions, PRIVATE, 12).to_bytes())
    fast = resampled_scores(solution, [Pick(solution.evaluate(predictions).private, statistics)])[0, :12]
    buckets, case = buckets_of(solution, PRIVATE), private_case(solution, predictions)
    resamples = (np.repeat(np.arange(400), counts[buckets.of_row].astype(int)) for counts in draws(400)[:12])
    plain = np.array([score_rows(solution, case, rows) for rows in resamples])
    # Influences are right to first order, and sums exactly.
    assert fast == pytest.approx(plain, abs=plain.std() * (0.5 if name in INFLUENCES else 1e-9))
    assert 0 < standard_error(solution, predictions) < 10 * plain.std()


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("name", INFLUENCES)
def test_influences_are_the_metrics_derivatives(tmp_path, name, ties):
    contest = Contest(tmp_path, name, 60)
    case = private_case(contest.solution, contest.predict(0.7))
    weights = contest.random.uniform(0.5, 2, 40)
    case = replace(case, weights=weights, predicted=case.predicted.round(1 if ties else 12))
    buckets, score = deal(40), contest.solution.metric.compute
    moved = [score(replace(case, weights=weights * (1 + 1e-6 * (buckets.of_row == bucket)))) for bucket in range(40)]
    assert INFLUENCES[name](case, buckets) == pytest.approx((np.array(moved) - score(case)) / 1e-6, abs=1e-6)


@pytest.mark.parametrize("name", [*FAMILIES, "map_at_k"])
def test_intervals_and_chances_match_a_row_bootstrap(tmp_path, name):
    contest = Contest(tmp_path, name, 2400)
    solution, sign = contest.solution, -1 if METRICS[name].higher_is_better else 1
    teams = sorted(
        ((contest.pick(each), private_case(solution, each)) for each in map(contest.predict, [0.7, 0.7, 0.72, 1.2])),
        key=lambda team: sign * team[0].score,
    )
    resamples = contest.random.integers(1600, size=(400, 1600))
    if name == "map_at_k":  # A mean over rows, each of which is slow to score.
        plain = np.array([solution.metric.form.terms(case)[0][resamples].mean(axis=1) for _, case in teams])
    else:
        plain = np.array([[score_rows(solution, case, rows) for rows in resamples] for _, case in teams])
    ranks = (sign * plain).argsort(axis=0).argsort(axis=0) + 1
    places = rank_teams(solution, [[pick] for pick, _ in teams])
    for place, scores, own in zip(places, plain, ranks, strict=True):
        interval = np.quantile(scores, [0.025, 0.975])
        assert [place.score_low, place.score_high] == pytest.approx(interval, abs=0.6 * scores.std())
        assert place.chance_of_first == pytest.approx((own == 1).mean(), abs=0.08)
        assert ((place.rank_low <= own) & (own <= place.rank_high)).mean() > 0.92
    assert (places[-1].rank_low, places[-1].close_to) == (4, None)


@pytest.mark.parametrize("classes", [12, 400])
def test_many_classes_are_condensed_and_keep_their_spread(tmp_path, classes):
    random = np.random.default_rng(0)
    truth = np.arange(8000) % classes
    solution = solution_of(tmp_path, "f1_macro", {"y": truth})
    guesses = np.where(random.random(8000) < 0.7, truth, random.integers(classes, size=8000))
    pick, case = pick_of(solution, guesses), private_case(solution, Predictions(np.concatenate([[0, 0], guesses])))
    plain = [score_rows(solution, case, rows) for rows in random.integers(8000, size=(300, 8000))]
    assert pick.statistics.values.shape == (1, 1024)
    assert resampled_scores(solution, [pick]).std() == pytest.approx(np.std(plain), rel=0.15)


def dependent_errors(random, kind):
    """1,600 errors of variance 1."""
    if kind == "groups":
        return np.repeat(random.normal(size=100), 16) * 0.9 + random.normal(size=1600) * 0.19**0.5
    if kind == "blocks":
        return np.convolve(random.normal(size=1607), np.ones(8) / 8**0.5, "valid")
    return random.normal(size=1600)


@pytest.mark.parametrize("kind", ["rows", "groups", "blocks"])
def test_intervals_cover_the_true_score(tmp_path, kind):
    random = np.random.default_rng(1)
    table = {"y": np.zeros(1600)}
    known = {
        "rows": {},
        "groups": {"private": table | {"g": np.arange(1600) // 16}, "group_column": "g"},
        "blocks": {"private": table | {"t": np.arange(1600)}, "time_column": "t"},
    }

    def coverage(solution):
        teams = [[pick_of(solution, dependent_errors(random, kind))] for _ in range(300)]
        return np.mean([place.score_low <= 1 <= place.score_high for place in rank_teams(solution, teams)])

    solution = solution_of(tmp_path, "rmse", **{"private": table} | known[kind])
    assert buckets_of(solution, PRIVATE).unit == kind
    assert 0.9 <= coverage(solution) <= 0.985
    if kind != "rows":
        assert coverage(solution_of(tmp_path, "rmse", table)) < 0.75


def test_rank_intervals_cover_the_true_rank(tmp_path):
    random, solution = np.random.default_rng(2), solution_of(tmp_path, "mae", {"y": np.zeros(300)})
    covered = []
    for _ in range(25):
        picks = [pick_of(solution, random.normal(0, 1 + 0.03 * rank, 300)) for rank in range(12)]
        order = np.argsort([pick.score for pick in picks])
        places = rank_teams(solution, [[picks[team]] for team in order])
        covered += [place.rank_low <= team + 1 <= place.rank_high for team, place in zip(order, places, strict=True)]
    assert np.mean(covered) >= 0.93


def test_groups_stay_whole_and_blocks_are_contiguous():
    groups, times = np.arange(6000) % 2000, np.arange(6000) // 3
    assert (deal(6000, groups).of_row.reshape(3, -1).std(axis=0) == 0).all()
    blocks = deal(6000, None, times)
    assert blocks.count == 44 and set(np.diff(blocks.of_row)) == {0, 1}
    assert deal(6000, times // 2, times).unit == "blocks"
    assert deal(6000, np.arange(6000) % 3, times).unit == "groups"
    assert deal(10, np.zeros(10, int), np.zeros(10, int)).unit == "rows"


def test_the_mark_agrees_with_every_head_to_head(tmp_path):
    random, solution = np.random.default_rng(3), solution_of(tmp_path, "mae", {"y": np.zeros(200)})
    picks = [pick_of(solution, random.normal(0, 1.09**team + 3 * (team == 13), 200)) for team in range(14)]
    teams = [[pick] for pick in sorted(picks, key=lambda pick: pick.score)]
    expected = [
        next((rank for rank, b in enumerate(teams, 1) if b is not a and not head_to_head(solution, a, b).clear), None)
        for a in teams
    ]
    assert [place.close_to for place in rank_teams(solution, teams)] == expected
    assert None in expected and len(set(expected)) > 4


def test_equal_teams_share_first_place_and_a_team_plays_its_best_pick(tmp_path):
    contest = Contest(tmp_path, "auc")
    good, bad = contest.pick(contest.predict(0.3)), contest.pick(contest.predict(3))
    one, other, last = rank_teams(contest.solution, [[bad, good], [good], [bad]])
    assert (one.chance_of_first, other.chance_of_first, last.chance_of_first) == (0.5, 0.5, 0)
    assert (one.rank_low, one.rank_high, one.close_to, other.close_to, last.close_to) == (1, 2, 2, 1, None)
    duel = head_to_head(contest.solution, [bad], [good])
    assert duel.clear and duel.second_wins == 1 and duel.lead_low < bad.score - good.score < duel.lead_high < 0


def test_a_team_without_statistics_still_takes_a_place(tmp_path):
    contest = Contest(tmp_path, "mae")
    first, second = sorted((contest.pick(contest.predict(0.5)) for _ in range(2)), key=lambda pick: pick.score)
    _, place, bare = rank_teams(contest.solution, [[first], [second], second.score + 1e-9])
    assert bare is None and place.rank_high == 3


def test_overflow_and_undefined_resamples_leave_finite_answers(tmp_path):
    solution = solution_of(tmp_path, "mape", {"y": [1e-300, 1, 2]})
    teams = [[pick_of(solution, np.array(values))] for values in ([1e-300, 1, 3], [1e100, 1, 1])]
    assert [(place.rank_low, place.rank_high) for place in rank_teams(solution, teams)] == [(1, 1), (2, 2)]
    assert np.isfinite(head_to_head(solution, *teams).lead_high)
    weighted = solution_of(tmp_path, "mae", {"y": [0, 0, 0], "w": [1, 0, 0]}, weight_column="w")
    assert rank_teams(weighted, [[pick_of(weighted, np.full(3, 2.0))]])[0].score_high == 2


def test_public_noise_is_the_textbook_one_and_ignores_private_labels(tmp_path):
    contest = Contest(tmp_path, "accuracy", 3000)
    solution, predictions = contest.solution, contest.predict(0.5)
    score, error = solution.evaluate(predictions).public, standard_error(solution, predictions)
    assert error == pytest.approx((score * (1 - score) / 1000) ** 0.5, rel=0.1)
    assert standard_error(solution, Predictions(np.where(solution.usage == PUBLIC, predictions.values, 0))) == error
    alone = gather(solution, predictions, PUBLIC)
    assert noise_between(solution, [alone, alone]) == pytest.approx(1.96 * 2**0.5 * error)
    similar = gather(solution, Predictions(np.where(np.arange(3000) < 30, 0, predictions.values)), PUBLIC)
    assert 0 < noise_between(solution, [alone, similar]) < error


def test_a_custom_metric_sees_the_same_resamples(tmp_path):
    plain = Contest(tmp_path, "mae", 90)
    expected = resampled_scores(plain.solution, [Pick(0, gather(plain.solution, plain.predict(1), PUBLIC))])[0, :100]
    custom = Contest(tmp_path, "mae", 90, metric=custom_metric("joined", CUSTOM_MAE, False))
    assert standard_error(custom.solution, custom.predict(1)) == pytest.approx(expected.std())


def test_a_custom_metric_that_refuses_resamples_is_a_failure(tmp_path):
    source = "def score(solution, submission, id):\n    assert solution[id].max() < 30\n    return 1.0"
    contest = Contest(tmp_path, "mae", 90, metric=custom_metric("strict", source, True))
    with pytest.raises(MetricFailure, match="most resamples"):
        standard_error(contest.solution, contest.predict(1))
