"""Scoring one submission. Running it twice is harmless."""

import logging

from django.utils import timezone

import scoring
from accounts.validation import storable
from competitions import solutions
from competitions.locking import locked
from competitions.models import Role, SolutionVersion
from competitions.signals import announce_results
from competitions.storage import local_path
from notifications.inbox import notify
from scoring.uncertainty import standard_error
from submissions.guard import needs_standard_error
from submissions.leases import DONE, MAX_ATTEMPTS, claimed, waiting
from submissions.models import Kind, Result, Status, Submission

logger = logging.getLogger(__name__)

OUR_FAULT = "Scoring failed through no fault of yours. It cost no quota, and the organizers have been told."


def grade(submission_id: int) -> None:
    with claimed(Submission, submission_id) as held:
        submission = held.select_related("competition__solution").first()
        if submission is None:
            return
        competition = submission.competition
        while True:
            version = solutions.in_force(competition)
            result = attempt(submission, version, submission.attempts)
            if result is None:
                held.update(**waiting())
                return
            with locked(competition, brief=True):
                if competition.solution_id != version.pk:
                    continue  # A rescore switched versions meanwhile.
                if held.update(**DONE):
                    _record(submission, result)
                return


def attempt(submission: Submission, version: SolutionVersion, number: int) -> Result | None:
    """Score the file, outside any transaction. None means that it is worth trying again."""
    result = Result(submission=submission, solution=version)
    if number > MAX_ATTEMPTS:
        return _faulted(result, f"The worker stopped {MAX_ATTEMPTS} times while scoring this file.")
    try:
        with local_path(submission.key) as path:
            solution = solutions.load(version)
            predictions = solution.read(path)
        scores = solution.evaluate(predictions)
        if needs_standard_error(submission):
            result.standard_error = standard_error(solution, predictions)
    except scoring.InvalidSubmission as refusal:
        result.error, result.error_code = storable(str(refusal)), refusal.code
        return result
    except scoring.MetricFailure as failure:
        return _faulted(result, str(failure))
    except Exception as error:
        logger.exception("Scoring submission %s failed", submission.pk)
        return _faulted(result, f"{type(error).__name__}: {error}") if number == MAX_ATTEMPTS else None
    result.public, result.private = scores.public, scores.private
    result.notes = [storable(note) for note in scores.notes]
    result.fault = storable(scores.private_error)
    return result


def _faulted(result: Result, cause: str) -> Result:
    result.error, result.error_code, result.fault = OUR_FAULT, "our_fault", storable(cause)
    return result


def _record(submission: Submission, result: Result) -> None:
    competition = submission.competition
    submission.refresh_from_db(fields=["team", "status", "result", "first_scored_at"])
    # A retry for a missing private score must change nothing that the team can see.
    private_only = submission.status == Status.SCORED
    if private_only:
        still_lacking = submission.results.filter(solution=result.solution, private=None)
        still_lacking.update(private=result.private, fault=result.fault or result.error)
    else:
        if submission.result_id:  # A retry replaces the earlier result.
            result.pk = submission.results.filter(solution=result.solution).values_list("pk", flat=True).first()
        result.save()
        submission.result = result
        submission.status = Status.FAILED if result.public is None else Status.SCORED
        if submission.status == Status.SCORED:
            submission.first_scored_at = submission.first_scored_at or timezone.now()
        submission.save(update_fields=["result", "status", "first_scored_at"])
    if result.public is not None and submission.kind in (Kind.ENTRY, Kind.BENCHMARK):
        teams = [submission.team_id] if submission.team_id else []
        announce_results(competition, teams, private_only=private_only, routine=bool(teams))
    if result.fault:
        organizers = competition.roles.filter(kind=Role.Kind.ORGANIZER).values_list("user", flat=True)
        text = f"{competition}: submission {submission.pk} lacks a score through our fault."
        notify(organizers, text, f"{competition.get_absolute_url()}judging/")
