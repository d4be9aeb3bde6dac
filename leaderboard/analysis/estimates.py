"""Turning the kept statistics into the private board's estimates and the public board's noise."""

import math
from dataclasses import dataclass

from django.utils.functional import cached_property

import scoring
from competitions import solutions
from competitions.locking import locked
from competitions.models import Competition, SolutionVersion
from leaderboard.analysis import extracts, field
from leaderboard.analysis.field import Contender, File
from leaderboard.analysis.models import Analysis, Estimate, Part
from scoring.split import PRIVATE
from scoring.uncertainty import Pick, Statistics, buckets_of, head_to_head, noise_between, rank_teams, resamples_rows

# Where a metric has to be run on every resample, only this many teams get intervals.
LEADING_TEAMS = 30
NOISE_LEADERS, RESAMPLED_NOISE_LEADERS = 10, 4


def is_resampled(version: SolutionVersion) -> bool:
    return version.metric not in scoring.METRICS or resamples_rows(scoring.METRICS[version.metric])


@dataclass
class Survey:
    """One look at a competition. Read `analysis` first, then `competition`, and the rest follows from them."""

    analysis: Analysis
    competition: Competition
    version: SolutionVersion

    @classmethod
    def of(cls, analysis: Analysis) -> "Survey | None":
        competition = Competition.objects.select_related("solution").filter(pk=analysis.competition_id).first()
        return cls(analysis, competition, competition.solution) if competition and competition.solution else None

    @cached_property
    def contenders(self) -> list[Contender]:
        return field.contenders(self.competition)

    @cached_property
    def analysed(self) -> list[Contender]:
        return self.contenders[: LEADING_TEAMS if is_resampled(self.version) else None]

    @cached_property
    def private_files(self) -> list[File]:
        return [file for contender in self.analysed for _, file in contender.picks]

    @cached_property
    def public_files(self) -> list[File]:
        count = RESAMPLED_NOISE_LEADERS if is_resampled(self.version) else NOISE_LEADERS
        return field.public_leaders(self.competition, count)


def store_estimates(survey: Survey) -> None:
    """Does nothing if statistics are missing or the picks have changed meanwhile."""
    analysis, competition = survey.analysis, survey.competition
    kept = extracts.load(survey.version, Part.PRIVATE, survey.private_files)
    if any(file.sha256 not in kept for file in survey.private_files):
        return
    solution = solutions.load(survey.version)
    picks = {contender.team_id: extracts.picks_of(contender, kept) for contender in survey.analysed}
    teams: list[list[Pick] | float] = [picks.get(each.team_id) or each.score for each in survey.contenders]
    ranked = enumerate(zip(survey.contenders, rank_teams(solution, teams), strict=True), 1)
    estimates = [
        Estimate(analysis=analysis, team_id=team.team_id, rank=rank, basis=team.basis, **(vars(place) if place else {}))
        for rank, (team, place) in ranked
    ]
    summary = _summary(survey, solution, list(picks.values()))
    with locked(competition):
        unchanged = Analysis.objects.filter(pk=analysis.pk, changes=analysis.changes, current=False)
        if unchanged.update(current=True, summary=summary):
            analysis.estimates.all().delete()
            Estimate.objects.bulk_create(estimates)
            competition.write(private_version=competition.private_version + 1)


def store_noise(survey: Survey) -> None:
    """The public board's version stays as it is: when this runs may depend on private work ahead of it."""
    kept = extracts.load(survey.version, Part.PUBLIC, survey.public_files)
    leaders = [Statistics.from_bytes(kept[sha256]) for sha256 in sorted(kept) if kept[sha256]]
    gap = noise_between(solutions.load(survey.version), leaders) if leaders else 0.0
    # More digits, or more than the scores have, would tell about the public labels.
    decimals = survey.competition.decimals
    noise = max(round(float(f"{gap:.2g}"), decimals), 10.0**-decimals) if gap else None
    if noise != survey.analysis.noise and noise != math.inf:
        Analysis.objects.filter(pk=survey.analysis.pk).update(noise=noise)


def _summary(survey: Survey, solution: scoring.Solution, picks: list[list[Pick]]) -> dict[str, object]:
    buckets = buckets_of(solution, PRIVATE)
    top = picks[:2]
    duel = head_to_head(solution, *top) if len(top) == 2 and all(top) else None
    return {
        "unit": buckets.unit,
        "buckets": buckets.count,
        "leading_teams": len(picks) if is_resampled(survey.version) else None,
        "teams_failed": sum(not own for own in picks),
        "top_duel": duel and {"first_wins": duel.first_wins, "second_wins": duel.second_wins, "clear": duel.clear},
    }
