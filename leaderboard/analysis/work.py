"""Catching up with the results: a worker does all of it in turns, and a reader does it if it is little."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial

from django.db.models import QuerySet
from django.utils import timezone

from competitions.locking import locked
from competitions.models import Competition
from leaderboard.analysis import extracts, field, schedule
from leaderboard.analysis.estimates import Survey, is_resampled, store_estimates, store_noise
from leaderboard.analysis.models import Analysis, Extract, Part
from leaderboard.models import Board
from submissions.leases import DONE, MAX_ATTEMPTS, claimed, waiting

logger = logging.getLogger(__name__)

# After this long a worker hands the job back, so that other slow work gets its turn.
TURN_SECONDS = 10
SECONDS_A_BATCH = 0.25
READER_SECONDS = 3
READER_TEAMS = 600
# A hall that opens the final board at once waits for one analysis in each process.
_one_reader = threading.Lock()


def work_on(analysis_id: int) -> None:
    with claimed(Analysis, analysis_id) as held:
        analysis = held.first()
        survey = analysis and Survey.of(analysis)
        if not survey:
            held.update(**DONE, attempts=0)
            return
        seen, spent = _state(survey.analysis, survey.competition), 0.0
        for step in _steps(survey):
            # Only the steps are timed: on a huge board, finding them could use up every turn.
            start = time.monotonic()
            step()
            if (spent := spent + time.monotonic() - start) > TURN_SECONDS:
                held.update(**waiting(), attempts=0)
                schedule.send(analysis_id)
                return
        _finish(held, survey.competition, seen)


def catch_up_estimates(competition: Competition) -> None:
    """Work out the private board's estimates now if that is quick, or else have a worker do it."""
    analysis = Analysis.objects.filter(competition=competition).first()
    if analysis is None or analysis.current:
        return
    small = field.standings(competition, Board.PRIVATE).count() <= READER_TEAMS
    if small and _one_reader.acquire(timeout=READER_SECONDS):
        try:
            _estimate_if_quick(analysis)
        except Exception:  # The ranks must show whatever becomes of their intervals.
            logger.exception("The analysis of %s failed", competition.slug)
        finally:
            _one_reader.release()
        analysis.refresh_from_db()
    if analysis.current:
        competition.refresh_from_db()
    else:
        schedule.ask_for_everything(competition, analysis)


def catch_up_sketches(competition: Competition) -> None:
    analysis = Analysis.objects.filter(competition=competition).first()
    survey = analysis and Survey.of(analysis)
    if not survey:
        return
    try:
        if _make_if_quick(survey, {Part.SKETCH: field.files_to_compare(competition)}):
            return
    except Exception:  # The judges' room holds the reveal button, and must open.
        logger.exception("Sketching the files of %s failed", competition.slug)
    schedule.ask_for_everything(competition, survey.analysis)


def _estimate_if_quick(analysis: Analysis) -> None:
    analysis.refresh_from_db()
    survey = None if analysis.current else Survey.of(analysis)
    if survey and _make_if_quick(survey, {Part.PRIVATE: survey.private_files}):
        store_estimates(survey)


def _make_if_quick(survey: Survey, needs: extracts.Needs) -> bool:
    chores = extracts.missing(survey.version, needs)
    quick = extracts.rough_seconds(survey.version, chores) <= READER_SECONDS
    if quick and chores:
        extracts.make(survey.version, chores)
    return quick


def _steps(survey: Survey) -> Iterator[Callable[[], None]]:
    """The most awaited first. What serves judges alone, or is slow, waits for the close unless they ask."""
    version, analysis = survey.version, survey.analysis
    everything = analysis.wanted or survey.competition.has_ended
    yield from _reading(survey, {Part.PUBLIC: survey.public_files})
    yield partial(store_noise, survey)
    if everything or not is_resampled(version):
        yield from _reading(survey, {Part.PRIVATE: survey.private_files, Part.SKETCH: survey.private_files})
    if everything and not analysis.current:
        yield partial(store_estimates, survey)
    if everything:
        yield from _reading(survey, {Part.SKETCH: field.files_to_compare(survey.competition)})
    extracts.keep_only(version, Part.PUBLIC, survey.public_files)
    extracts.keep_only(version, Part.PRIVATE, survey.private_files)
    Extract.objects.filter(solution__competition=survey.competition, solution__lt=version).delete()


def _reading(survey: Survey, needs: extracts.Needs) -> Iterator[Callable[[], None]]:
    version, analysis = survey.version, survey.analysis
    chores = extracts.missing(version, needs)
    if chores and analysis.attempts > MAX_ATTEMPTS:
        # After a worker is lost each file is stored as soon as it is read, so the first one missing is to blame.
        extracts.give_up(version, chores.pop(0))
        analysis.attempts = 2
        Analysis.objects.filter(pk=analysis.pk).update(attempts=analysis.attempts)
    batch = []
    for chore in chores:
        batch.append(chore)
        if chore is chores[-1] or analysis.attempts > 1 or extracts.rough_seconds(version, batch) > SECONDS_A_BATCH:
            yield partial(extracts.make, version, batch)
            batch = []


def _state(analysis: Analysis, competition: Competition) -> tuple[object, ...]:
    return analysis.changes, analysis.wanted, competition.public_version, competition.has_ended


def _finish(held: QuerySet[Analysis], competition: Competition, seen: tuple[object, ...]) -> None:
    with locked(competition):
        analysis = held.first()
        if analysis and _state(analysis, competition) == seen:
            held.update(**DONE, attempts=0, wanted=False, finished_at=timezone.now())
        elif analysis:
            held.update(**waiting(), attempts=0)
            if competition.has_ended:
                schedule.send(analysis.pk)
