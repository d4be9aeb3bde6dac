"""Setting or correcting a competition's solution and metric."""

from typing import Any

from django.core.files import File

from accounts.refusals import Refusal
from competitions import solutions
from competitions.audit import log
from competitions.data_files import inspect_files, refresh_sample
from competitions.events import require_one_track_each
from competitions.locking import locked, locked_event
from competitions.metrics import metric_fields
from competitions.models import Competition, Membership, Role, SolutionVersion, State
from competitions.storage import copy_to, storing
from competitions.timeline import require_unrevealed
from competitions.tracks import linked_tracks
from competitions.viewer import Viewer
from submissions import rescoring
from submissions.models import Rescore

FROZEN = "the solution and the metric"


def latest_version(competition: Competition) -> SolutionVersion | None:
    """The version that is being rescored with, or else the one in force."""
    rescore = Rescore.objects.filter(competition=competition).select_related("solution").first()
    return rescore.solution if rescore else competition.solution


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
    require_unrevealed(competition, FROZEN)
    latest = latest_version(competition)
    current = latest or competition
    if metric_params is None and metric in (None, current.metric):
        metric_params = current.metric_params
    metric = metric or current.metric
    options = {**(latest.options if latest else {}), **options}
    if upload is not None:
        with storing(competition, upload) as stored:
            return _install(viewer, stored.key, metric, metric_params, options)
    if latest is not None:
        return _install(viewer, latest.source_key, metric, metric_params, options)
    with locked(competition):
        if competition.solution_id:
            raise Refusal("changed_meanwhile", "A solution was uploaded just now. Try again.")
        competition.write(**metric_fields(metric, metric_params))
        log(viewer, "solution", f"Set the metric to {metric}.")
    return None


def share_solution(viewer: Viewer, sibling: Competition) -> SolutionVersion:
    """Bind the competition to a track with the same labels, whose split it takes."""
    competition = viewer.competition
    version = _like(latest_version(sibling) or solutions.in_force(sibling), competition)
    _stage([version], viewer, family_of=sibling)
    return version


def track_with_labels(competition: Competition, event_id: int | None, fingerprint: str) -> Competition | None:
    if event_id is None:
        return None
    others = Competition.objects.filter(event_id=event_id).exclude(family=competition.family)
    return others.filter(solution__fingerprint=fingerprint).first()


def check_linkable(tracks: list[Competition]) -> None:
    """Refuse to bind tracks that have already broken what tracks with one solution promise."""
    if any(track.revealed_at for track in tracks):
        raise Refusal("revealed", "A revealed competition cannot share its solution with another track.")
    require_one_track_each(tracks)
    staff = Role.objects.filter(competition__in=tracks).values("user")
    if both := Membership.objects.filter(competition__in=tracks, user__in=staff).first():
        raise Refusal("competes", f"{both.user} competes in one of these tracks and judges or organizes another.")


def _install(
    viewer: Viewer, source_key: str, metric: str, params: dict[str, Any] | None, options: dict[str, Any]
) -> SolutionVersion:
    competition = viewer.competition
    siblings = list(linked_tracks(competition).exclude(pk=competition.pk))
    # Until anyone else has scored against these labels, the organizer may still split them anew.
    related = Competition.objects.filter(family=competition.family).exclude(launched_at=None).exists()
    settled = competition.state != State.DRAFT or related
    keep = latest_version(competition) if settled else None
    version = solutions.compile_version(competition, source_key, metric, params, options, keep)
    twin = track_with_labels(competition, competition.event_id, version.fingerprint)
    if twin is not None:
        solutions.discard(version)
        model = latest_version(twin) or solutions.in_force(twin)
        version = _like(model, competition, metric, params)
    _stage([version, *(_like(version, sibling) for sibling in siblings)], viewer, family_of=twin)
    return version


def _like(
    model: SolutionVersion, track: Competition, metric: str | None = None, params: dict[str, Any] | None = None
) -> SolutionVersion:
    """The same labels and split for another track, by default under that track's own metric."""
    if metric is None:
        own = latest_version(track) or track
        metric, params = own.metric, own.metric_params
    source_key = copy_to(track, model.source_key).key
    return solutions.compile_version(track, source_key, metric, params, model.options, keep_split_of=model)


def _stage(versions: list[SolutionVersion], viewer: Viewer, family_of: Competition | None) -> None:
    for version in versions:
        inspect_files(version.competition, version)
    with locked_event(viewer.competition):
        if family_of is not None:
            check_linkable([*linked_tracks(viewer.competition), *linked_tracks(family_of)])
            Competition.objects.filter(family=viewer.competition.family).update(family=family_of.family)
        for version in versions:
            track = version.competition
            with locked(track):
                require_unrevealed(track, FROZEN)
                version.save()
                text = f"Set a solution of {version.summary['rows']:,} rows, scored by {version.metric}."
                log(Viewer(track, viewer.person), "solution", text)
                rescoring.begin(track, version)
    for version in versions:
        refresh_sample(version.competition)
