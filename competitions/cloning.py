from datetime import datetime

from django.db import transaction

from competitions import solutions
from competitions.audit import log
from competitions.data_files import refresh_sample
from competitions.editing import GUARD, LIMITS, TEXTS, create_competition, erase
from competitions.locking import locked
from competitions.models import Access
from competitions.storage import copy_to
from competitions.viewer import Viewer

CARRIED_OVER = (*TEXTS, "time_zone", "access", *LIMITS, "decimals", *GUARD)


def clone(
    viewer: Viewer, *, title: str, starts_at: datetime, ends_at: datetime, slug: str = "", with_data: bool = True
) -> Viewer:
    """A new draft with the same texts, limits and staff, and no teams.

    With the data come the solution and its split. Late scoring on the original then stops; see `tracks`.
    """
    viewer.require_organizer()
    original = viewer.competition
    original.refresh_from_db()
    values = {name: getattr(original, name) for name in CARRIED_OVER} | {"title": title}
    with transaction.atomic():
        new = create_competition(
            viewer.person,
            slug=slug,
            starts_at=starts_at,
            ends_at=ends_at,
            metric=original.metric,
            metric_params=original.metric_params,
            **values,
        )
        for role in original.roles.exclude(user=viewer.user):
            new.competition.roles.create(user_id=role.user_id, kind=role.kind)
        # Next term brings other names, but the same e-mail domains.
        for entry in original.roster.all() if original.access == Access.DOMAIN else ():
            new.competition.roster.create(name=entry.name)
    if with_data:
        try:
            _copy_data(viewer, new)
        except BaseException:
            erase(new.competition)
            raise
    log(viewer, "clone", f"Cloned as {new.competition.slug}{', with the solution' if with_data else ''}.")
    return new


def _copy_data(source: Viewer, target: Viewer) -> None:
    original, copy = source.competition, target.competition
    for file in original.files.filter(generated=False):
        file.pk, file.competition, file.key = None, copy, copy_to(copy, file.key).key
        file.save()
    if version := solutions.newest(original):
        version.pk, version.competition = None, copy
        version.source_key = copy_to(copy, version.source_key).key
        version.compiled_key = copy_to(copy, version.compiled_key).key
        with locked(original):
            version.save()
            copy.write(family=original.family)
            solutions.put_in_force(copy, version)
        refresh_sample(copy)
