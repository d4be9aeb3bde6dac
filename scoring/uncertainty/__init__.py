"""How sure a ranking is: one paired, seeded bootstrap over buckets of rows. docs/uncertainty.md has the method."""

from scoring.uncertainty.bootstrap import Pick
from scoring.uncertainty.buckets import Buckets, buckets_of
from scoring.uncertainty.gathering import gather, resamples_rows
from scoring.uncertainty.noise import noise_between, standard_error
from scoring.uncertainty.ranking import Duel, Place, head_to_head, rank_teams
from scoring.uncertainty.statistics import Statistics

__all__ = [
    "Buckets",
    "Duel",
    "Pick",
    "Place",
    "Statistics",
    "buckets_of",
    "gather",
    "head_to_head",
    "noise_between",
    "rank_teams",
    "resamples_rows",
    "standard_error",
]
