from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from competitions.locking import locked
from competitions.models import Competition, State
from competitions.teams import notify_competitors
from competitions.timeline import spell

LONGEST_NOTICE = timedelta(days=1)


def remind_of_deadlines() -> None:
    """Tell competitors once for each deadline: a day ahead or, in a short competition, when a sixth of it is left."""
    now = timezone.now()
    near = Competition.objects.filter(launched_at__isnull=False, ends_at__range=(now, now + LONGEST_NOTICE))
    for competition in near.exclude(reminded_of=F("ends_at")):
        if _is_due(competition):
            with locked(competition):
                if _is_due(competition):
                    competition.write(reminded_of=competition.ends_at)
                    closes = spell(competition, competition.ends_at)
                    notify_competitors(competition, f"It closes on {closes}. Check your final picks.")


def _is_due(competition: Competition) -> bool:
    notice = min(LONGEST_NOTICE, (competition.ends_at - competition.starts_at) / 6)
    near = competition.state == State.OPEN and competition.ends_at - timezone.now() <= notice
    return near and competition.reminded_of != competition.ends_at
