"""The rules that dates obey."""

from collections.abc import Collection
from datetime import UTC, datetime, time, timedelta

from django.utils import timezone

from accounts.refusals import Refusal, invalid
from competitions.models import Competition, State

DATES = ("starts_at", "ends_at", "entry_deadline", "merger_deadline", "reveal_at")


def spell(competition: Competition, moment: datetime) -> str:
    return f"{moment.astimezone(competition.zone):%-d %b %Y, %H:%M %Z}"


def day_around(competition: Competition, moment: datetime) -> tuple[datetime, datetime]:
    """The local midnights before and after a moment. A daylight-saving change puts them 23 or 25 hours apart."""
    today = moment.astimezone(competition.zone).date()
    start, end = (datetime.combine(today + timedelta(days), time(), competition.zone) for days in (0, 1))
    return start.astimezone(UTC), end.astimezone(UTC)


def days_started(competition: Competition, moment: datetime) -> int:
    first, last = (instant.astimezone(competition.zone).date() for instant in (competition.starts_at, moment))
    return max(0, (last - first).days + 1)


def check_dates(competition: Competition) -> None:
    for name in DATES:
        if (moment := getattr(competition, name)) and not 2000 <= moment.year <= 2200:
            raise invalid(name, "The year must lie between 2000 and 2200.")
    if competition.ends_at <= competition.starts_at:
        raise invalid("ends_at", "The close must come after the opening.")
    for name in ("entry_deadline", "merger_deadline"):
        if (deadline := getattr(competition, name)) and deadline > competition.ends_at:
            raise invalid(name, f"The {name.replace('_', ' ')} cannot come after the close.")
    if competition.reveal_at and competition.reveal_at < competition.ends_at:
        raise invalid("reveal_at", "The reveal cannot come before the close.")


def check_moves(competition: Competition, was: State, changed: Collection[str]) -> None:
    """Refuse changes of date that would rewrite what has happened."""
    if was == State.DRAFT:
        return
    if "starts_at" in changed and was != State.SCHEDULED:
        raise Refusal("already_open", "The competition has opened, so its opening cannot move.", field="starts_at")
    if "ends_at" in changed and competition.ends_at <= timezone.now():
        raise invalid("ends_at", "The deadline cannot move into the past. To end the competition now, close it.")
    if "reveal_at" in changed and competition.reveal_at and competition.reveal_at <= timezone.now():
        raise invalid("reveal_at", "A reveal cannot be scheduled in the past.")


def require_entry_open(competition: Competition) -> None:
    """After the reveal people may still join to practise, unless the organizer set an entry deadline."""
    if competition.state == State.DRAFT:
        raise Refusal("not_launched", "The competition is not launched yet.")
    if competition.entry_deadline and timezone.now() >= competition.entry_deadline:
        raise Refusal("entry_closed", f"Entry closed on {spell(competition, competition.entry_deadline)}.")
    if competition.state == State.CLOSED:
        raise Refusal("entry_closed", "The competition has closed.")


def require_not_ended(competition: Competition, what: str) -> None:
    if competition.has_ended:
        raise Refusal("closed", f"{what} ended at the close, on {spell(competition, competition.ends_at)}.")


def require_mergers_open(competition: Competition) -> None:
    require_not_ended(competition, "Changes to teams")
    if competition.merger_deadline and timezone.now() >= competition.merger_deadline:
        raise Refusal("mergers_closed", f"Mergers ended on {spell(competition, competition.merger_deadline)}.")


def require_unrevealed(competition: Competition, what: str) -> None:
    if competition.revealed_at:
        raise Refusal("revealed", f"The results are final, so {what} cannot change.")
