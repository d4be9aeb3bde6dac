"""Judges' marks for write-ups. Nobody who can still mark a write-up learns what others gave it.

A judge only ever sees their own marks. An organizer sees the others' totals by asking for them, which ends their own
marking of the write-ups concerned.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from django.db.models import Count, Exists, OuterRef, QuerySet, Sum

from accounts.refusals import Refusal, invalid
from accounts.validation import check
from community.models import Disclosure, Mark, Scorecard, Writeup
from community.rubric import criteria_for
from community.writeups import readable, writeup_of
from community.writing import markdown_source
from competitions.audit import log
from competitions.locking import locked
from competitions.viewer import Viewer


@dataclass(frozen=True)
class OwnMarks:
    points: dict[int, float]  # by criterion
    note: str
    outdated: bool  # the team has changed the write-up since
    closed: bool  # the viewer has seen the others' totals


@dataclass(frozen=True)
class JudgeTotal:
    judge: str | None
    total: float


@dataclass(frozen=True)
class Tally:
    """One write-up as one judge or organizer may see its marks. Only scorecards that cover the whole rubric count."""

    team_id: int
    team: str
    title: str
    disqualified: bool
    own_total: float | None
    outdated: bool
    closed: bool
    judges: int
    mean: float | None
    totals: list[JudgeTotal]

    @property
    def awaits_viewer(self) -> bool:
        return not (self.closed or self.disqualified) and (self.own_total is None or self.outdated)


def own_marks(viewer: Viewer, team_id: int) -> OwnMarks:
    viewer.require_staff()
    writeup = writeup_of(viewer, team_id)
    closed = _disclosed(viewer).filter(writeup=writeup).exists()
    card = writeup.scorecards.filter(judge=viewer.user).first()
    if card is None:
        return OwnMarks({}, "", False, closed)
    points = dict(card.marks.values_list("criterion", "points"))
    return OwnMarks(points, card.note, card.writeup_revision != writeup.revision, closed)


def give_marks(
    viewer: Viewer, team_id: int, points: Mapping[int, float], note: str = "", version: str | None = None
) -> OwnMarks:
    """Mark every criterion. `version` is that of the write-up which the judge read."""
    viewer.require_staff()
    with locked(viewer.competition):
        writeup = writeup_of(viewer, team_id)
        if _disclosed(viewer).filter(writeup=writeup).exists():
            raise Refusal("totals_seen", "You have seen the others' totals for this write-up, so you cannot mark it.")
        if version not in (None, writeup.version):
            raise Refusal("changed_meanwhile", "The team has just changed its write-up. Reload to read it.")
        _check_points(viewer, points)
        card = writeup.scorecards.filter(judge=viewer.user).first() or Scorecard(writeup=writeup, judge=viewer.user)
        card.note, card.writeup_revision = markdown_source(note), writeup.revision
        check(card)
        card.save()
        card.marks.all().delete()
        Mark.objects.bulk_create(Mark(scorecard=card, criterion_id=key, points=given) for key, given in points.items())
        log(viewer, "mark", f"Marked the write-up of “{writeup.team}”.")
    return own_marks(viewer, team_id)


def undisclosed(viewer: Viewer) -> QuerySet[Writeup]:
    """The write-ups with marks by others that this organizer has not asked to see."""
    viewer.require_organizer()
    by_others = Scorecard.objects.filter(writeup=OuterRef("pk")).exclude(judge=viewer.user)
    seen = Disclosure.objects.filter(writeup=OuterRef("pk"), user=viewer.user)
    return readable(viewer).filter(Exists(by_others), ~Exists(seen))


def disclose_totals(viewer: Viewer) -> None:
    with locked(viewer.competition):
        if ids := list(undisclosed(viewer).values_list("pk", flat=True)):
            Disclosure.objects.bulk_create(Disclosure(writeup_id=pk, user=viewer.user) for pk in ids)
            log(
                viewer, "totals_seen", f"Opened the judges' totals. Write-ups that they can no longer mark: {len(ids)}."
            )


def tallies(viewer: Viewer) -> list[Tally]:
    """The highest visible mean first, then by team name."""
    viewer.require_staff()
    closed = set(_disclosed(viewer).values_list("writeup", flat=True))
    cards = Scorecard.objects.filter(writeup__team__competition=viewer.competition)
    cards = cards.annotate(total=Sum("marks__points"), marked=Count("marks"))
    complete = cards.filter(marked=criteria_for(viewer).count(), marked__gt=0).order_by("pk")
    totals, own = defaultdict(list), {}
    columns = ("writeup", "judge", "judge__username", "total", "writeup_revision")
    for writeup_id, judge_id, name, total, revision in complete.values_list(*columns):
        totals[writeup_id].append(JudgeTotal(name, round(total, 6)))
        if judge_id == viewer.user.pk:
            own[writeup_id] = round(total, 6), revision
    found = []
    facts = ("pk", "team", "team__name", "team__disqualified_at", "title", "revision")
    for writeup in readable(viewer).order_by("team__name_key").values_list(*facts, named=True):
        given = totals[writeup.pk]
        own_total, revision = own.get(writeup.pk, (None, writeup.revision))
        only_own = own_total is not None and len(given) == 1
        shown = given if viewer.is_organizer and (writeup.pk in closed or only_own) else []
        found.append(
            Tally(
                team_id=writeup.team,
                team=writeup.team__name,
                title=writeup.title,
                disqualified=writeup.team__disqualified_at is not None,
                own_total=own_total,
                outdated=revision != writeup.revision,
                closed=writeup.pk in closed,
                judges=len(given),
                mean=round(fmean(entry.total for entry in shown), 6) if shown else None,
                totals=shown,
            )
        )
    return sorted(found, key=lambda tally: 1 if tally.mean is None else -tally.mean)


def _check_points(viewer: Viewer, points: Mapping[int, float]) -> None:
    criteria = list(criteria_for(viewer))
    if not criteria:
        raise Refusal("no_rubric", "An organizer has to set the rubric first.")
    if points.keys() != {criterion.pk for criterion in criteria}:
        raise invalid("points", "Give a mark for each criterion of the rubric as it now stands, and no other.")
    for criterion in criteria:
        if not 0 <= points[criterion.pk] <= criterion.max_points:
            raise invalid("points", f"“{criterion.title}” takes from 0 to {criterion.max_points} points.")


def _disclosed(viewer: Viewer) -> QuerySet[Disclosure]:
    return Disclosure.objects.filter(writeup__team__competition=viewer.competition, user=viewer.user)
