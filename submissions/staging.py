"""New solution versions for one or more tracks: compiled outside the lock, then staged together or not at all."""

import uuid
from collections.abc import Callable
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import Max, Q

from accounts.refusals import Refusal, forbidden
from competitions import likeness, solutions
from competitions.audit import log
from competitions.data_files import inspect_files, inspected_files, refresh_sample
from competitions.events import manages, require_one_track_each
from competitions.locking import locked, locked_event
from competitions.models import Competition, Event, Membership, Role, SolutionVersion
from competitions.storage import copy_to, scratch_path, store_path
from competitions.tracks import linked_tracks, relatives
from competitions.viewer import Viewer
from submissions import rescoring

ATTEMPTS = 3


class Plan:
    """What a change does to the viewer's competition and to the tracks that share its solution."""

    def __init__(self, viewer: Viewer, joining: Event | None) -> None:
        self.viewer, self.competition, self.joining = viewer, viewer.competition, joining
        self.versions: dict[Competition, SolutionVersion] = {}
        # Its new labels are no longer those of its relatives.
        self.leaves_family = False
        self._twin: Competition | None = None
        self._stored_keys: list[str] = []
        with locked(self.competition):
            self._event = self.competition.event or joining
            self._premises = self._read_premises()

    def compile(
        self,
        track: Competition,
        source_key: str,
        metric: str,
        params: dict[str, Any] | None,
        options: dict[str, Any],
        keep_split_of: SolutionVersion | None,
    ) -> SolutionVersion:
        if track != self.competition:
            self._require_say_in(track)
        try:
            version = solutions.compile_version(track, source_key, metric, params, options, keep_split_of)
        except Refusal as refusal:
            if track == self.competition:
                raise
            raise Refusal(refusal.code, f"“{track}” shares this solution: {refusal}", refusal.status) from refusal
        self._stored_keys.append(version.compiled_key)
        self.versions[track] = version
        return version

    def pass_on(self, model: SolutionVersion, own: SolutionVersion) -> None:
        """Give another track the labels and split of `model`. Its metric, and what belongs to that, stay its own."""
        track = own.competition
        self._stored_keys.append(source_key := copy_to(track, model.source_key).key)
        options = model.options | {name: own.options.get(name) for name in ("weight_column", "labels")}
        self.compile(track, source_key, own.metric, own.metric_params, options, model)

    def share_with_twin(self) -> None:
        """Bind the competition to a track with the same labels. A draft takes the split of a launched one."""
        own = self._version_of(self.competition)
        if own is None or (twin := self._find_twin(own)) is None:
            return
        self._twin = twin.competition
        siblings = () if self.leaves_family else linked_tracks(self.competition).exclude(pk=self.competition.pk)
        own_is_known = not self.leaves_family and _launched_in_family(self.competition)
        if self.competition.revealed_at or (own_is_known and not _launched_in_family(self._twin)):
            model, followers = own, list(linked_tracks(self._twin))
        else:
            model, followers = twin, [self.competition, *siblings]
        for track in followers:
            version = self._version_of(track)
            if version and not track.revealed_at and likeness.rows_moved(version, model):
                with scratch_path() as path:
                    likeness.write_without_split(version, path)
                    self._stored_keys.append(source_key := store_path(track, path).key)
                self.compile(track, source_key, version.metric, version.metric_params, version.options, model)

    def stage(self) -> bool:
        """False if the plan's premises changed while it was being compiled."""
        competition = self.competition
        inspected = {track: inspected_files(track, version) for track, version in self.versions.items()}
        with locked_event(competition, self.joining):
            if self._read_premises() != self._premises:
                return False
            if self.leaves_family:
                competition.write(family=uuid.uuid4())
            if self.joining:
                competition.write(event=self.joining)
                log(self.viewer, "event", f"Became a track of “{self.joining}”.")
                if Event.objects.filter(pk=self.joining.pk, one_track_per_person=True).exists():
                    require_one_track_each(list(self.joining.tracks.all()))
            if self._twin:
                relatives(competition).update(family=self._twin.family)
                competition.family = self._twin.family
                check_linkable(list(linked_tracks(competition)))
            for track, version in self.versions.items():
                with locked(track):
                    version.save()
                    inspect_files(track, version, inspected[track])
                    text = f"Set a solution of {version.summary['rows']:,} rows, scored by {version.metric}."
                    log(Viewer(track, self.viewer.person), "solution", text)
                    rescoring.begin(track, version)
        return True

    def discard_unused(self) -> None:
        for key in self._stored_keys:
            if not SolutionVersion.objects.filter(Q(source_key=key) | Q(compiled_key=key)).exists():
                default_storage.delete(key)

    def _version_of(self, track: Competition) -> SolutionVersion | None:
        return self.versions.get(track) or solutions.newest(track)

    def _find_twin(self, own: SolutionVersion) -> SolutionVersion | None:
        others = self._event.tracks.exclude(pk=self.competition.pk).order_by("id") if self._event else ()
        for version in filter(None, map(solutions.newest, others)):
            if version.competition.family == self.competition.family and not self.leaves_family:
                if self.joining:
                    return version
            elif version.fingerprint == own.fingerprint:
                return version
        return None

    def _require_say_in(self, track: Competition) -> None:
        person = self.viewer.user
        organizes = track.roles.filter(user=person, kind=Role.Kind.ORGANIZER).exists()
        if not (organizes or (self._event and manages(person, self._event))):
            raise forbidden(f"“{track}” shares this solution, so only someone who organizes both can change it.")

    def _read_premises(self) -> list[tuple[Any, ...]]:
        concerned = Q(family=self.competition.family) | (Q(event=self._event) if self._event else Q())
        tracks = Competition.objects.filter(concerned).annotate(newest=Max("solution_versions")).order_by("id")
        return list(tracks.values_list("id", "family", "event", "launched_at", "revealed_at", "newest"))


def carry_out(viewer: Viewer, prepare: Callable[[Plan], None], joining: Event | None = None) -> Plan:
    """Have `prepare` fill in a plan and stage it, starting afresh if someone else's change came in between."""
    for _ in range(ATTEMPTS):
        plan = Plan(viewer, joining)
        try:
            prepare(plan)
            plan.share_with_twin()
            if plan.stage():
                return plan
        finally:
            plan.discard_unused()
    raise Refusal("changed_meanwhile", "Someone else is changing the solution or the tracks right now. Try again.")


def refresh_samples(plan: Plan) -> None:
    for track in plan.versions:
        refresh_sample(track)


def check_linkable(tracks: list[Competition]) -> None:
    """Refuse to bind tracks that have already broken what tracks with one solution promise."""
    require_one_track_each(tracks)
    staff = Role.objects.filter(competition__in=tracks).values("user")
    if both := Membership.objects.filter(competition__in=tracks, user__in=staff).first():
        raise Refusal("competes", f"{both.user} competes in one of these tracks and judges or organizes another.")


def _launched_in_family(competition: Competition) -> bool:
    return relatives(competition).exclude(launched_at=None).exists()
