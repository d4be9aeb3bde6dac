"""How long the uncertainty analysis takes, how its chances compare with a row bootstrap, and how flags scale.

Run `python -m benchmarks.uncertainty`. It exits with status 1 if a target is missed.
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.scoring import best_times, make_columns, make_ids, write_csv, write_solution
from scoring import Predictions, Solution
from scoring.metrics.base import Case
from scoring.resemblance import PROBES
from scoring.resemblance_search import near_pairs
from scoring.split import PRIVATE
from scoring.uncertainty import Pick, Statistics, gather, rank_teams
from scoring.uncertainty.buckets import draws

TEAMS, PICKS, ROWS = 1764, 2, 175_000
CLOSE_TEAMS = 20
ANALYSIS_SECONDS, GATHERING_SHARE = 2.0, 0.5
METRICS = ("auc", "gini", "average_precision", "spearman", "rmse", "log_loss", "multiclass_log_loss", "f1_macro")


def columns_for(metric: str, random: np.random.Generator) -> tuple[dict[str, Any], dict[str, Any]]:
    if metric == "f1_macro":
        return {"target": random.integers(5, size=ROWS)}, {"target": random.integers(5, size=ROWS)}
    return make_columns("auc" if metric in ("gini", "average_precision", "log_loss") else metric, ROWS, random)


def contest(folder: Path, metric: str) -> tuple[Solution, Path]:
    random = np.random.default_rng(0)
    ids, (truth, predicted) = make_ids("integer", ROWS, random), columns_for(metric, random)
    solution = Solution.from_file(write_solution(folder / "solution.csv", ids, truth, random), metric)
    return solution, write_csv(folder / "submission.csv", {"id": ids, **predicted})


def gathering_keeps_up(folder: Path) -> bool:
    print(f"Gathering one submission's statistics, {ROWS:,} rows, in ms")
    shares = []
    for metric in METRICS:
        solution, submission = contest(folder, metric)
        runs = [partial(solution.score, submission), partial(solution.read, submission)]
        scoring, reading, gathering = best_times([*runs, partial(gather, solution, runs[1](), PRIVATE)], 20)
        shares.append(gathering / scoring)
        times = f"score {scoring * 1e3:5.1f}  gather {gathering * 1e3:5.1f}  read again {reading * 1e3:5.1f}"
        print(f"  {metric:20} {times}  gather/score {shares[-1]:.2f}")
    return max(shares) <= GATHERING_SHARE


def close_entry(solution: Solution, base: Predictions, random: np.random.Generator) -> Predictions:
    """The field is crowded: teams share most of their errors, and the leaders differ in the fourth decimal."""
    return Predictions(base.values + (0.03 + random.exponential(0.03)) * random.standard_normal(ROWS))


def pick_of(solution: Solution, predictions: Predictions) -> Pick:
    score = solution.metric.compute(solution.case(predictions, solution.splits[PRIVATE]))
    return Pick(score, gather(solution, predictions, PRIVATE))


def analysis_is_quick(folder: Path, metric: str) -> bool:
    solution, submission = contest(folder, metric)
    base, random = solution.read(submission), np.random.default_rng(1)
    teams = [[pick_of(solution, close_entry(solution, base, random)) for _ in range(PICKS)] for _ in range(TEAMS)]
    sign = -1 if solution.metric.higher_is_better else 1
    teams.sort(key=lambda team: min(sign * pick.score for pick in team))
    stored = [[(pick.score, pick.statistics.to_bytes()) for pick in team] for team in teams]

    def analyse() -> None:
        draws.cache_clear()
        rank_teams(solution, [[Pick(score, Statistics.from_bytes(data)) for score, data in team] for team in stored])

    started = time.process_time()
    (seconds,) = best_times([analyse], 5)
    used = (time.process_time() - started) / 5
    print(f"Analysis of {TEAMS:,} teams with {PICKS} picks each, {metric}: {seconds:.2f} s ({used:.2f} s of CPU)")
    return seconds < ANALYSIS_SECONDS


def compare_with_rows(folder: Path) -> None:
    solution, submission = contest(folder, "auc")
    base, random, split = solution.read(submission), np.random.default_rng(2), solution.splits[PRIVATE]
    entries = [Predictions(base.values + 0.03 * random.standard_normal(ROWS)) for _ in range(CLOSE_TEAMS)]
    ranked = sorted(((pick_of(solution, each), each) for each in entries), key=lambda team: -team[0].score)
    chances = [place.chance_of_first for place in rank_teams(solution, [[pick] for pick, _ in ranked]) if place]
    predicted, wins, resamples = [each.values[split.rows] for _, each in ranked], np.zeros(CLOSE_TEAMS), 1000
    for _ in range(resamples):
        rows = np.sort(random.integers(len(split.rows), size=len(split.rows)))
        truth = split.truth[rows]
        wins[np.argmax([solution.metric.compute(Case(truth, values[rows])) for values in predicted])] += 1
    gap = np.abs(wins / resamples - chances).max()
    print(
        f"Chances of first of {CLOSE_TEAMS} close teams (best {max(chances):.2f}): within {gap:.3f} of a row bootstrap"
    )


def rank_coverage(folder: Path) -> None:
    """Teams of known skill, from well spread to nearly equal."""
    random, rows, teams = np.random.default_rng(4), 1000, 30
    path = write_solution(folder / "solution.csv", np.arange(rows), {"target": np.zeros(rows)}, random)
    solution = Solution.from_file(path, "mae")
    for step in 0.02, 0.005, 0.0005:
        ranks, scores = [], []
        for _ in range(40):
            spreads = 1 + step * np.arange(teams)
            picks = [pick_of(solution, Predictions(random.normal(0, spread, rows))) for spread in spreads]
            order = np.argsort([pick.score for pick in picks])
            for team, place in zip(order, rank_teams(solution, [[picks[team]] for team in order]), strict=True):
                assert place
                ranks.append(place.rank_low <= team + 1 <= place.rank_high)
                scores.append(place.score_low <= spreads[team] * (2 / np.pi) ** 0.5 <= place.score_high)
        print(f"Teams {step:.2%} apart: true score covered {np.mean(scores):.0%}, true rank {np.mean(ranks):.0%}")


def time_flags() -> None:
    random = np.random.default_rng(3)
    for files in 5_000, 50_000:
        table = random.integers(4, size=(files, PROBES)).astype("<u2")
        table[:100, 8:] = table[100:200, 8:]
        probes = [row.tobytes() for row in table]
        (seconds,) = best_times([partial(near_pairs, probes)], 3)
        print(f"Near copies among {files:,} sketches: {len(near_pairs(probes))} of 100 found in {seconds:.2f} s")


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        met = [gathering_keeps_up(Path(name)), *(analysis_is_quick(Path(name), each) for each in ("auc", "rmse"))]
        compare_with_rows(Path(name))
        rank_coverage(Path(name))
    time_flags()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
