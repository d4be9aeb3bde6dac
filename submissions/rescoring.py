"""Scoring everything under a new solution version, beside the old scores, and then switching in one transaction."""

import time
from collections import deque

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery

from competitions import solutions
from competitions.data_files import refresh_sample
from competitions.locking import locked
from competitions.models import AuditEntry, Competition, SolutionVersion
from competitions.signals import announce_results
from competitions.teams import notify_competitors
from submissions.grading import attempt
from submissions.leases import claimed, waiting
from submissions.models import Rescore, Result, Status, Submission
from submissions.queue import send_to_rescore

# After this long a worker hands the job back, so that other slow work gets its turn.
TURN_SECONDS = 10
# Results are stored this often, as a transaction for each would cost a third of its scoring.
STORE_SECONDS = 0.25
BATCH = 200


def begin(competition: Competition, version: SolutionVersion) -> None:
    """Start rescoring, in place of any rescore under way. The caller holds the competition's lock."""
    Rescore.objects.filter(competition=competition).delete()
    if _lacking(competition, version).exists():
        send_to_rescore(Rescore.objects.create(competition=competition, solution=version, **waiting()).pk)
    else:
        _switch(competition, version)


def progress(competition: Competition) -> tuple[int, int] | None:
    """How many submissions are done, out of how many; None when no rescore runs."""
    rescore = Rescore.objects.filter(competition=competition).select_related("solution").first()
    if rescore is None:
        return None
    total = _accepted(competition).count()
    return total - _lacking(competition, rescore.solution).count(), total


def work_on(rescore_id: int) -> None:
    with claimed(Rescore, rescore_id) as held:
        rescore = held.select_related("competition", "solution").first()
        if rescore is None:
            return
        competition, version = rescore.competition, rescore.solution
        # Files go in id order and each stored result resets the count, so it counts the tries at the first file left.
        tries, turn_ends = rescore.attempts, time.monotonic() + TURN_SECONDS
        # After a worker is lost each result is stored at once, so that the first file left is the one to blame.
        patience = STORE_SECONDS if tries == 1 else 0
        while True:
            queue = deque(_lacking(competition, version).order_by("id")[:BATCH])
            while queue:
                results, stuck = _score_some(queue, version, tries, min(patience, turn_ends - time.monotonic()))
                tries = 1
                with transaction.atomic():
                    if results and not held.update(attempts=tries):
                        return
                    Result.objects.bulk_create(results)
                if stuck:
                    held.update(**waiting())
                    return
                if time.monotonic() > turn_ends:
                    held.update(**waiting(), attempts=0)
                    send_to_rescore(rescore_id)
                    return
            with locked(competition):
                if _lacking(competition, version).exists():
                    continue
                if held.delete()[0]:
                    _switch(competition, version)
            refresh_sample(competition)
            return


def _score_some(
    queue: deque[Submission], version: SolutionVersion, tries: int, seconds: float
) -> tuple[list[Result], bool]:
    """The results of the first few files, and whether the next one has to be tried again later."""
    results: list[Result] = []
    ends = time.monotonic() + seconds
    while queue and (not results or time.monotonic() < ends):
        result = attempt(queue.popleft(), version, tries)
        if result is None:
            return results, True
        if result.public is None and not result.fault:
            result.error = f"This no longer scores since the solution or metric changed. {result.error}"
        results.append(result)
    return results, False


def _accepted(competition: Competition) -> QuerySet[Submission]:
    """Files refused on arrival cost no quota, so they stay refused. Pending ones are graded when their turn comes."""
    return competition.submissions.filter(first_scored_at__isnull=False).exclude(status=Status.PENDING)


def _lacking(competition: Competition, version: SolutionVersion) -> QuerySet[Submission]:
    return _accepted(competition).filter(~Exists(Result.objects.filter(solution=version, submission=OuterRef("pk"))))


def _switch(competition: Competition, version: SolutionVersion) -> None:
    new_result = Result.objects.filter(solution=version, submission=OuterRef("pk"))
    accepted = _accepted(competition)
    count = accepted.update(result=Subquery(new_result.values("pk")), status=Status.SCORED, waived=False)
    broken = accepted.filter(Exists(new_result.filter(public=None))).update(status=Status.FAILED)
    solutions.put_in_force(competition, version)
    announce_results(competition)
    if count:
        text = f"Rescored {count:,} submissions; {broken:,} no longer score."
        AuditEntry.objects.create(competition=competition, action="rescored", text=text)
        notify_competitors(competition, "The solution or the metric changed, and all submissions were rescored.")
