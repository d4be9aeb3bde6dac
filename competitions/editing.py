"""Creating a competition, changing its settings, and deleting it."""

import math
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.text import capfirst, slugify

from accounts.models import Picture
from accounts.refusals import Refusal, invalid
from accounts.users import Person, require_organizer_rights
from accounts.validation import check, save_unique
from competitions import timeline
from competitions.audit import log
from competitions.locking import locked
from competitions.metrics import metric_fields
from competitions.models import Access, Competition, Event, Role, State
from competitions.signals import announce_results
from competitions.storage import discard_files
from competitions.teams import notify_competitors
from competitions.viewer import Viewer

TEXTS = ("title", "tagline", "overview", "rules")
LIMITS = ("max_team_size", "daily_limit", "hourly_limit", "total_limit", "late_daily_limit", "final_picks")
GUARD = ("guarded", "guard_step")
SETTINGS = (*TEXTS, "time_zone", *timeline.DATES, "access", *LIMITS, "decimals", *GUARD, "paused")
FROZEN_AT_REVEAL = {*timeline.DATES, "final_picks"}
RESERVED_SLUGS = {"new", "from-table"}


def free_slug(model: type[Competition] | type[Event], title: str) -> str:
    stem = slugify(title)[:50].strip("_-") or model.__name__.lower()
    taken = RESERVED_SLUGS | set(model.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(slug for slug in candidates if slug not in taken)


@transaction.atomic
def create_competition(
    person: Person, *, metric: str, metric_params: dict[str, Any] | None = None, slug: str = "", **values: Any
) -> Viewer:
    """Make a draft from `values`, which are among SETTINGS, with its creator as organizer."""
    user = require_organizer_rights(person)
    if slug in RESERVED_SLUGS:
        raise invalid("slug", "This address is reserved.")
    competition = Competition(**_settings_only(values), **metric_fields(metric, metric_params))
    competition.slug = slug or free_slug(Competition, competition.title)
    _check_settings(competition)
    save_unique(competition, "slug", "Another competition has this address.")
    Role.objects.create(competition=competition, user=user, kind=Role.Kind.ORGANIZER)
    viewer = Viewer(competition, user, Role.Kind.ORGANIZER)
    log(viewer, "create", "Created the competition.")
    return viewer


def update_settings(viewer: Viewer, **values: Any) -> None:
    viewer.require_organizer()
    competition = viewer.competition
    with locked(competition):
        was = competition.state
        changed = {name: new for name, new in _settings_only(values).items() if new != getattr(competition, name)}
        if not changed:
            return
        if FROZEN_AT_REVEAL & changed.keys():
            timeline.require_unrevealed(competition, "dates and final picks")
        if "final_picks" in changed:
            timeline.require_not_ended(competition, "Changes to final picks")
        if changed.keys() & set(GUARD) and competition.has_started:
            raise Refusal("already_open", "The competition has opened, so its guard cannot change.", field="guarded")
        before = {name: getattr(competition, name) for name in changed}
        for name, new in changed.items():
            setattr(competition, name, new)
        _check_settings(competition)
        timeline.check_moves(competition, was, changed)
        competition.save(update_fields=list(changed))
        log(viewer, "settings", " ".join(_describe(competition, name, old) for name, old in before.items()))
        announce_results(competition, None if "final_picks" in changed else ())
        if "final_picks" in changed:
            notify_competitors(competition, f"The number of final picks is now {competition.final_picks}.")
        if "ends_at" in changed:
            notify_competitors(competition, f"The deadline is now {timeline.spell(competition, competition.ends_at)}.")


def delete_competition(viewer: Viewer) -> None:
    viewer.require_organizer()
    with locked(viewer.competition):
        if viewer.competition.state != State.DRAFT and viewer.competition.teams.exists():
            raise Refusal("has_teams", "Teams have joined, so the competition cannot be deleted.")
        erase(viewer.competition)


def erase(competition: Competition) -> None:
    Picture.objects.filter(pk=competition.banner_id or 0).delete()
    competition.delete()
    transaction.on_commit(lambda: discard_files(competition))


def _settings_only(values: dict[str, Any]) -> dict[str, Any]:
    if unknown := sorted(values.keys() - set(SETTINGS)):
        raise invalid(unknown[0], "This is not a setting.")
    return values


def _check_settings(competition: Competition) -> None:
    check(competition)
    timeline.check_dates(competition)
    if competition.guard_step is not None and math.isnan(competition.guard_step):
        raise invalid("guard_step", "The step must be a number.")
    if competition.access == Access.DOMAIN and not settings.MAIL_ENABLED:
        raise invalid("access", "This site has no mail server, so it cannot verify e-mail addresses.")


def _describe(competition: Competition, name: str, old: object) -> str:
    if name in TEXTS:
        return f"Edited the {name}."
    if name == "paused":
        return "Paused uploads." if competition.paused else "Resumed uploads."
    before, after = (
        timeline.spell(competition, value) if isinstance(value, datetime) else "none" if value is None else value
        for value in (old, getattr(competition, name))
    )
    label = Competition._meta.get_field(name).verbose_name  # type: ignore[union-attr]
    return f"{capfirst(label)}: {before} → {after}."
