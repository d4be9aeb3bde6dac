"""What becomes of a team's write-up and awards when its row is deleted.

A merge moves the members to the other team and then deletes the empty one. The apps that do this lie below this one
and cannot call it, so these `on_delete` rules follow the captain instead.
"""

from typing import Any

from django.db import models
from django.db.models.deletion import Collector

from competitions.models import Team


def follow_merge(collector: Collector, field: Any, records: Any, using: str) -> None:
    """Pass to the team that took the members in. Without one, go with the team."""
    for record in records:
        if heir := _heir(record.team):
            collector.add_field_update(field, heir, [record])
        else:
            models.CASCADE(collector, field, records.filter(pk=record.pk), using)


def follow_merge_aside(collector: Collector, field: Any, writeups: Any, using: str) -> None:
    """The same, except that a write-up is set aside if the other team has handed one in."""
    for writeup in writeups:
        if (heir := _heir(writeup.team)) and heir.writeups.filter(set_aside=False).exists():
            collector.add_field_update(field.model._meta.get_field("set_aside"), True, [writeup])
    follow_merge(collector, field, writeups, using)


def _heir(team: Team) -> Team | None:
    if team.captain_id is None:
        return None
    others = Team.objects.filter(competition=team.competition_id).exclude(pk=team.pk)
    return others.filter(memberships__user=team.captain_id).first()
