"""Launching and closing. The reveal is in `leaderboard`."""

from dataclasses import dataclass

from django.utils import timezone

from accounts.refusals import Refusal
from competitions.audit import log
from competitions.data_files import WITHHELD, prepare_archive
from competitions.locking import locked
from competitions.models import Competition, State
from competitions.signals import announce_results
from competitions.viewer import Viewer


@dataclass(frozen=True)
class Step:
    title: str
    missing: str  # empty when the step is done


def checklist(competition: Competition) -> list[Step]:
    sample = competition.files.filter(is_sample=True).first()
    if sample is None:
        sample_problem = "There is no sample submission; one is made from the solution."
    else:
        sample_problem = sample.sample_error and f"{sample.name} does not score: {sample.sample_error}"
    withheld = ", ".join(competition.files.filter(WITHHELD).values_list("name", flat=True))
    return [
        Step("A solution", "" if competition.solution_id else "Upload the solution."),
        Step("A sample submission that scores", sample_problem),
        Step("No answers in the data files", withheld and f"Test targets were found in {withheld}. Remove or confirm."),
        Step("A close in the future", "" if competition.ends_at > timezone.now() else "The close is in the past."),
    ]


def launch(viewer: Viewer) -> None:
    viewer.require_organizer()
    competition = viewer.competition
    with locked(competition):
        if competition.state != State.DRAFT:
            raise Refusal("already_launched", "The competition is already launched.")
        if missing := [step.missing for step in checklist(competition) if step.missing]:
            raise Refusal("not_ready", " ".join(missing))
        competition.write(launched_at=timezone.now())
        log(viewer, "launch", "Launched the competition.")
        prepare_archive(competition)


def close(viewer: Viewer) -> None:
    viewer.require_organizer()
    competition = viewer.competition
    with locked(competition):
        if competition.state != State.OPEN:
            raise Refusal("not_open", f"Only an open competition can be closed; this one is {competition.state}.")
        now = timezone.now()
        competition.write(
            ends_at=now,
            entry_deadline=competition.entry_deadline and min(competition.entry_deadline, now),
            merger_deadline=competition.merger_deadline and min(competition.merger_deadline, now),
        )
        log(viewer, "close", "Closed the competition early.")
        announce_results(competition, ())
