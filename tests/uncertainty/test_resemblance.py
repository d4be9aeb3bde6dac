import numpy as np
import pytest

from leaderboard.analysis import outliers
from scoring import METRICS, Predictions, custom_metric, resemblance_search
from scoring.resemblance import PROBES, Sketch, sketch
from scoring.resemblance_search import near_pairs
from tests.uncertainty.contests import CUSTOM_MAE, Contest, solution_of


def copies_among(solution, entries, baselines=()):
    def probes(values):
        return [sketch(solution, Predictions(np.concatenate([each[:2], each]))).probes for each in values]

    return near_pairs(probes(entries), probes(baselines))


@pytest.mark.parametrize("name", [*METRICS, "custom"])
def test_every_kind_of_prediction_has_a_sketch_of_its_own(tmp_path, name):
    custom = custom_metric("own", CUSTOM_MAE, False) if name == "custom" else None
    contest = Contest(tmp_path, "mae" if custom else name, 240, metric=custom)
    one, other = (sketch(contest.solution, contest.predict(1.5)) for _ in range(2))
    assert Sketch.from_bytes(one.to_bytes()) == one and len(one.probes) == 2 * PROBES
    assert one.digest != other.digest and near_pairs([one.probes, other.probes, one.probes]) == [(0, 2)]


def test_good_classifiers_agree_without_being_copies(tmp_path):
    random = np.random.default_rng(0)
    truth, hard = np.arange(8000) % 2, random.random(8000) < 0.015
    entries = [truth ^ (hard | (random.random(8000) < 0.005)) for _ in range(12)]
    assert (entries[0] == entries[1]).mean() > 0.98
    disguised = entries[3] ^ (np.arange(8000) < 8)
    for metric, scale in ("accuracy", 1), ("auc", 0.9):
        solution = solution_of(tmp_path, metric, {"y": truth})
        assert copies_among(solution, [each * scale for each in [*entries, disguised]]) == [(3, 12)]


@pytest.mark.parametrize(("explained", "unexplained", "own"), [(100, 0.1, 0.2), (0.1, 10, 0.05), (1, 0.5, 0.15)])
def test_a_rounded_or_jittered_copy_is_found_among_accurate_and_weak_models(tmp_path, explained, unexplained, own):
    random = np.random.default_rng(1)
    signal = random.normal(0, explained, 3000)
    solution = solution_of(tmp_path, "rmse", {"y": signal + random.normal(0, unexplained, 3000)})
    entries = [signal + random.normal(0, own, 3000) for _ in range(10)]
    entries += [entries[0].round(3), entries[1] + random.normal(0, own / 50, 3000)]
    assert copies_among(solution, entries) == [(0, 10), (1, 11)]
    assert copies_among(solution, entries, baselines=entries[:1]) == [(1, 11)]


def test_the_search_compares_few_pairs_even_in_a_crowd_of_copies(monkeypatch):
    table = np.random.default_rng(2).integers(9, size=(3000, PROBES)).astype("<u2")
    table[:1000, 4:] = table[0, 4:]
    compared, differing = [], resemblance_search._differing
    monkeypatch.setattr(resemblance_search, "_differing", lambda a, b: compared.append(len(a)) or differing(a, b))
    pairs = near_pairs([row.tobytes() for row in table])
    assert {place for pair in pairs for place in pair} == set(range(1000))
    assert sum(compared) < 25 * len(table)


def test_only_scores_that_leave_the_field_behind_stand_out():
    field = [-0.64, -0.639, -0.637, -0.636, -0.63, -0.62, -0.5]
    assert outliers.breakaway_count(field, -1, 0.004) == 0
    assert outliers.breakaway_count([-0.82, -0.81, *field], -1, 0.004) == 2
    assert outliers.breakaway_count([-0.82, *field], -1, 0.1) == 0
    assert outliers.breakaway_count([-0.8, -0.5, -0.5, -0.5], -1, 0.01) == 0
    assert [outliers.perfect_count(losses, 0) for losses in ([0, 1, 2], [0, 0, 0, 1], [1, 2])] == [1, 0, 0]
    assert outliers.collapses([0.01, 0, -0.01, 0.3, 0.02, 0.01, 0, -0.02], 0.01) == [3]
