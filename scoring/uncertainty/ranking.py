"""What the resamples say about a ranking: intervals, chances, and which teams cannot be told apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.solution import Solution
from scoring.uncertainty.bootstrap import Pick, resampled_scores

# The share of resamples that a 95% interval leaves out at each end.
TAIL = 0.025


@dataclass(frozen=True)
class Place:
    score_low: float
    score_high: float
    rank_low: int
    rank_high: int
    chance_of_first: float
    # The rank of the best-placed other team that this one cannot be told apart from.
    close_to: int | None


@dataclass(frozen=True)
class Duel:
    """The shares of resamples that each team wins, and the first team's lead: above 0 if it is the better."""

    first_wins: float
    second_wins: float
    lead: float
    lead_low: float
    lead_high: float
    # Whether the team with the better score is ahead in all but the tail of the resamples.
    clear: bool


def rank_teams(solution: Solution, teams: Sequence[Sequence[Pick] | float]) -> list[Place | None]:
    """Teams come in their official order, each as its picks or, without statistics, as its bare score.

    A bare score gets no place of its own. It keeps its distance from the others' median, so they can still pass it.
    """
    known = np.array([not isinstance(team, float) for team in teams], bool)
    if not known.any():
        return [None] * len(teams)
    official, losses = _losses(solution, [team for team in teams if not isinstance(team, float)])
    lows, highs = _score_intervals(solution, official, losses)
    if not known.all():
        bare = _sign(solution) * np.array([[team] for team in teams if isinstance(team, float)])
        everyone = np.empty((len(teams), losses.shape[1]))
        with np.errstate(over="ignore"):
            everyone[known], everyone[~known] = losses, bare + np.median(losses - official[:, None], axis=0)
        losses = everyone
    best, worst = _ranks(losses)
    firsts = best == 1
    chances = firsts @ (1 / firsts.sum(axis=0)) / losses.shape[1]
    ranks = np.flatnonzero(known) + 1
    best, worst, cut = best[known], worst[known], _cut(losses)
    ordered_best, ordered_worst = (np.sort(each, axis=1, kind="stable") for each in (best, worst))
    close = _close_teams(best, ordered_best[:, cut // 2], ordered_worst[:, -1 - cut // 2], cut)
    columns = (
        lows,
        highs,
        np.minimum(ordered_best[:, cut], ranks),
        np.maximum(ordered_worst[:, -1 - cut], ranks),
        np.minimum(chances[known], 1),
    )
    closest = [None if other < 0 else int(ranks[other]) for other in close]
    places = map(Place, *(column.tolist() for column in columns), closest)
    return [next(places) if has_statistics else None for has_statistics in known]


def head_to_head(solution: Solution, first: Sequence[Pick], second: Sequence[Pick]) -> Duel:
    official, losses = _losses(solution, [first, second])
    with np.errstate(over="ignore"):
        lead, leads = np.nan_to_num(official[1] - official[0]), np.sort(np.nan_to_num(losses[1] - losses[0]))
    low, high = leads[_cut(losses)], leads[-1 - _cut(losses)]
    clear = bool(low > 0 if lead >= 0 else high < 0)
    wins = float((leads > 0).mean()), float((leads < 0).mean())
    return Duel(*wins, float(lead), float(min(low, lead)), float(max(high, lead)), clear)


def _sign(solution: Solution) -> int:
    return -1 if solution.metric.higher_is_better else 1


def _cut(losses: np.ndarray) -> int:
    return int(TAIL * losses.shape[1])


def _losses(solution: Solution, teams: Sequence[Sequence[Pick]]) -> tuple[np.ndarray, np.ndarray]:
    """Each team's best pick on the real rows and in each resample, signed so that lower is better."""
    picks = [pick for team in teams for pick in team]
    official = _sign(solution) * np.array([pick.score for pick in picks])
    losses = resampled_scores(solution, picks)
    losses *= _sign(solution)
    defined = np.isfinite(losses)
    if not defined.all():
        # A resample without a value, or a score that overflows, is left out for all if most have none.
        kept = 2 * defined.sum(axis=0) >= defined.any(axis=1).sum()
        losses = np.where(defined, losses, official[:, None])[:, kept if kept.any() else slice(None)]
    sizes = np.array([len(team) for team in teams])
    starts = np.cumsum(sizes) - sizes
    best = losses[starts]
    for further in range(1, sizes.max()):
        np.minimum(best, losses[starts + np.minimum(further, sizes - 1)], out=best)
    return np.minimum.reduceat(official, starts), best


def _score_intervals(solution: Solution, official: np.ndarray, losses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ordered, cut = np.sort(losses, axis=1), _cut(losses)
    best, worst = ordered[:, cut], ordered[:, -1 - cut]
    if solution.metric.form is not None:
        # Influences extend a score along a straight line, which may pass the perfect score.
        best = np.maximum(best, -1 if solution.metric.higher_is_better else 0)
    best, worst = np.minimum(best, official), np.maximum(worst, official)
    return (-worst, -best) if solution.metric.higher_is_better else (best, worst)


def _ranks(losses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each team's rank in each resample, if its ties go for it and if they go against it: (teams, resamples)."""
    teams = len(losses)
    by_resample = np.ascontiguousarray(losses.T)
    order = np.argsort(by_resample, axis=1)
    ordered = np.take_along_axis(by_resample, order, axis=1)
    places = np.arange(1, teams + 1, dtype=np.min_scalar_type(teams))
    edges = np.ones((len(ordered), teams + 1), bool)
    edges[:, 1:-1] = ordered[:, 1:] != ordered[:, :-1]
    first = np.maximum.accumulate(np.where(edges[:, :-1], places, places[0]), axis=1)
    last = np.minimum.accumulate(np.where(edges[:, 1:], places, places[-1])[:, ::-1], axis=1)[:, ::-1]
    best, worst = np.empty_like(first), np.empty_like(first)
    np.put_along_axis(best, order, first, axis=1)
    np.put_along_axis(worst, order, last, axis=1)
    return np.ascontiguousarray(best.T), np.ascontiguousarray(worst.T)


def _close_teams(ranks: np.ndarray, highest: np.ndarray, lowest: np.ndarray, cut: int) -> np.ndarray:
    """For each team the first other one such that the better placed of the two is not clearly ahead, or -1.

    `highest` and `lowest` leave out half a tail each, so two teams whose ranges do not meet need no comparing.
    """
    close = np.full(len(ranks), -1)
    for team in range(len(ranks) - 1):
        below = slice(team + 1, None)
        within_reach = highest[below] <= lowest[team]
        if close[team] >= 0:
            within_reach &= close[below] < 0
        others = np.flatnonzero(within_reach) + team + 1
        others = others[np.bitwise_count(np.packbits(ranks[others] <= ranks[team], axis=1)).sum(axis=1) > cut]
        if len(others) and close[team] < 0:
            close[team] = others[0]
        close[others[close[others] < 0]] = team
    return close
