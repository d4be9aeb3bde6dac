"""Reading files for their statistics and sketches, and keeping those."""

import logging
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from django.db.models import QuerySet

import scoring
from competitions import solutions
from competitions.models import SolutionVersion
from competitions.storage import local_path
from leaderboard.analysis.field import Contender, File
from leaderboard.analysis.models import Extract, Part
from scoring.resemblance import sketch
from scoring.split import PRIVATE, PUBLIC
from scoring.uncertainty import Pick, Statistics, gather, resamples_rows
from scoring.uncertainty.noise import QUICK_RESAMPLES

logger = logging.getLogger(__name__)

Needs = Mapping[Part, Iterable[File]]
Chore = tuple[File, list[Part]]
# Stays within what every database takes as the parameters of one query.
KEYS_AT_ONCE = 500


def missing(version: SolutionVersion, needs: Needs) -> list[Chore]:
    """Each file that has to be read, once, with the parts that it lacks."""
    chores: dict[str, Chore] = {}
    for part, files in needs.items():
        kept = _kept(version, part)
        for file in files:
            if file.sha256 not in kept:
                kept.add(file.sha256)
                chores.setdefault(file.sha256, (file, []))[1].append(part)
    return list(chores.values())


def rough_seconds(version: SolutionVersion, chores: Sequence[Chore]) -> float:
    """Decides whether a reader can wait for the work."""
    seconds = sum(0.004 + file.size / 50e6 for file, _ in chores)
    gathered = sum(parts != [Part.SKETCH] for _, parts in chores)
    if not gathered:
        return seconds
    if version.metric not in scoring.METRICS:
        return math.inf
    if resamples_rows(scoring.METRICS[version.metric]):
        seconds += gathered * (0.05 + version.summary["private_rows"] / 40_000)
    return seconds


def make(version: SolutionVersion, chores: Sequence[Chore]) -> None:
    solution = solutions.load(version)
    _keep(version, [(file, part, data) for file, parts in chores for part, data in _read(solution, file, parts)])


def give_up(version: SolutionVersion, chore: Chore) -> None:
    _keep(version, [(chore[0], part, b"") for part in chore[1]])


def load(version: SolutionVersion, part: Part, files: Iterable[File]) -> dict[str, bytes]:
    """By checksum. What is not there yet is left out, and what could not be made is empty."""
    found = (_with_checksums(version, part, batch) for batch in _batches({file.sha256 for file in files}))
    return {sha256: bytes(data) for rows in found for sha256, data in rows.values_list("sha256", "data")}


def picks_of(contender: Contender, kept: Mapping[str, bytes]) -> list[Pick]:
    """None of them unless all have statistics: without its other pick, a team would look worse than it is."""
    if not all(kept.get(file.sha256) for _, file in contender.picks):
        return []
    return [Pick(score, Statistics.from_bytes(kept[file.sha256])) for score, file in contender.picks]


def keep_only(version: SolutionVersion, part: Part, files: Iterable[File]) -> None:
    for batch in _batches(_kept(version, part) - {file.sha256 for file in files}):
        _with_checksums(version, part, batch).delete()


def _read(solution: scoring.Solution, file: File, parts: list[Part]) -> Iterator[tuple[Part, bytes]]:
    predictions = None
    for part in parts:
        try:
            if predictions is None:
                with local_path(file.key) as path:
                    predictions = solution.read(path)
            yield part, _extract(solution, predictions, part)
        except (scoring.InvalidFile, scoring.MetricFailure, FileNotFoundError) as error:
            # The message may quote labels.
            logger.warning("File %s gives no %s extract: %s", file.key, part, type(error).__name__)
            yield part, b""


def _extract(solution: scoring.Solution, predictions: scoring.Predictions, part: Part) -> bytes:
    if part == Part.SKETCH:
        return sketch(solution, predictions).to_bytes()
    if part == Part.PUBLIC:
        return gather(solution, predictions, PUBLIC, QUICK_RESAMPLES).to_bytes()
    return gather(solution, predictions, PRIVATE).to_bytes()


def _keep(version: SolutionVersion, made: list[tuple[File, Part, bytes]]) -> None:
    rows = [Extract(solution=version, sha256=file.sha256, part=part, data=data) for file, part, data in made]
    Extract.objects.bulk_create(rows, ignore_conflicts=True, batch_size=100)


def _kept(version: SolutionVersion, part: Part) -> set[str]:
    return set(version.extracts.filter(part=part).values_list("sha256", flat=True))


def _with_checksums(version: SolutionVersion, part: Part, checksums: list[str]) -> QuerySet[Extract]:
    return version.extracts.filter(part=part, sha256__in=checksums)


def _batches(checksums: Collection[str]) -> Iterator[list[str]]:
    rest = iter(checksums)
    while batch := list(islice(rest, KEYS_AT_ONCE)):
        yield batch
