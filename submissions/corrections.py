"""Setting or correcting a competition's solution and metric."""

from contextlib import nullcontext
from typing import Any

from django.core.files import File

from accounts.refusals import Refusal
from competitions import likeness, solutions
from competitions.audit import log
from competitions.locking import locked
from competitions.metrics import metric_fields
from competitions.models import Competition, SolutionVersion, State
from competitions.storage import storing
from competitions.timeline import require_unrevealed
from competitions.tracks import linked_tracks, relatives
from competitions.viewer import Viewer
from submissions.models import Submission
from submissions.staging import Plan, carry_out, refresh_samples

FROZEN = "the solution and the metric"


def set_solution(
    viewer: Viewer,
    upload: File | None = None,
    *,
    metric: str | None = None,
    metric_params: dict[str, Any] | None = None,
    **options: Any,
) -> SolutionVersion | None:
    """Change the file, the metric or the `solutions.OPTIONS`; whatever is not given stays. Submissions are rescored."""
    viewer.require_organizer()
    competition = viewer.competition
    with locked(competition):
        require_unrevealed(competition, FROZEN)
        if upload is None and solutions.newest(competition) is None:
            competition.write(**metric_fields(*_metric_after(competition, metric, metric_params)))
            log(viewer, "solution", f"Set the metric to {competition.metric}.")
            return None
    with nullcontext() if upload is None else storing(competition, upload) as stored:
        key = stored.key if stored else None
        plan = carry_out(viewer, lambda plan: _prepare(plan, key, metric, metric_params, options))
    refresh_samples(plan)
    return plan.versions[competition]


def _metric_after(
    current: Competition | SolutionVersion, metric: str | None, params: dict[str, Any] | None
) -> tuple[str, dict[str, Any] | None]:
    if params is None and metric in (None, current.metric):
        params = current.metric_params
    return metric or current.metric, params


def _prepare(
    plan: Plan, new_key: str | None, metric: str | None, params: dict[str, Any] | None, options: dict[str, Any]
) -> None:
    competition = plan.competition
    require_unrevealed(competition, FROZEN)
    latest = solutions.newest(competition)
    metric, params = _metric_after(latest or competition, metric, params)
    if latest is None:
        assert new_key
        plan.compile(competition, new_key, metric, params, options, None)
        return
    source_key, options = new_key or latest.source_key, solutions.given_options(latest.options | options)
    new_rows = bool(new_key) or options != latest.options
    family, linked = list(relatives(competition)), list(linked_tracks(competition))
    if competition.state == State.DRAFT:
        version = plan.compile(competition, source_key, metric, params, options, None)
        # A clone that gets another task's labels must not hand them to its original.
        plan.leaves_family = len(family) > 1 and not likeness.resembles(latest, version)
        if plan.leaves_family or len(family) == 1:
            return
    # Drafts that no one else shares the labels with may still be split anew, all together.
    unsettled = new_rows and family == linked and not any(track.launched_at for track in family)
    if not unsettled:
        version = plan.compile(competition, source_key, metric, params, options, latest)
        _require_same_split(linked, latest, version)
    for own in filter(None, (solutions.newest(track) for track in linked if track != competition)):
        if new_rows and likeness.resembles(latest, own):
            plan.pass_on(version, own)


def _require_same_split(tracks: list[Competition], old: SolutionVersion, new: SolutionVersion) -> None:
    scored = Submission.objects.filter(competition__in=tracks, team__isnull=False, first_scored_at__isnull=False)
    if scored.exists() and (moved := likeness.rows_moved(old, new)):
        raise Refusal(
            "split_changed",
            f"The Usage column moves rows between the public and the private split ({moved:,} in all), and teams "
            "have seen scores on the old split. Leave the column out, and every id keeps its split.",
            400,
        )
