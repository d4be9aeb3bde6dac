"""Deleting an account. Its teams keep their submissions and their places, without its name."""

import re

from django.db import transaction
from django.db.models import Q, Value
from django.db.models.functions import Replace

from accounts.models import User
from accounts.refusals import Refusal, invalid
from competitions.locking import locked
from competitions.models import Admission, Competition, Membership, Role, Team
from competitions.signals import announce_results
from competitions.teams import free_team_name, save_team_as
from submissions.departures import take_out

NAMELESS = "Deleted account"


@transaction.atomic
def delete_account(user: User, typed_name: str) -> None:
    if typed_name != user.username:
        raise invalid("username", "Type your user name exactly, to confirm.")
    if user.is_superuser and not User.objects.filter(is_superuser=True).exclude(pk=user.pk).exists():
        raise Refusal("last_admin", "You are the site's only admin. Make someone else an admin first.")
    others = Role.objects.filter(kind=Role.Kind.ORGANIZER).exclude(user=user).values("competition")
    organized = Competition.objects.filter(roles__user=user, roles__kind=Role.Kind.ORGANIZER, revealed_at=None)
    if orphan := organized.exclude(pk__in=others).first():
        raise Refusal("last_organizer", f"You alone organize “{orphan}”. Add an organizer, or finish or delete it.")
    entered = Q(pk__in=Membership.objects.filter(user=user).values("competition"))
    expelled = Q(pk__in=Admission.objects.filter(user=user, status=Admission.Status.REMOVED).values("competition"))
    for competition in Competition.objects.filter(entered | expelled).order_by("id"):
        with locked(competition):
            for deserted in competition.teams.filter(captain=None):
                if _is_named_after(deserted, user):
                    _make_nameless(deserted, competition)
            if member := competition.memberships.filter(user=user).first():
                _withdraw(member, competition)
    user.delete()


def _withdraw(member: Membership, competition: Competition) -> None:
    # A team of one is the person, whatever it is called.
    if _is_named_after(member.team, member.user) or member.team.memberships.count() == 1:
        _make_nameless(member.team, competition)
    take_out(member)


def _is_named_after(team: Team, user: User) -> bool:
    return bool(re.fullmatch(rf"{re.escape(user.username)}( \d+)?", team.name, re.IGNORECASE))


def _make_nameless(team: Team, competition: Competition) -> None:
    was = f"“{team}”"
    save_team_as(team, free_team_name(competition, NAMELESS))
    # Rulings since the reveal are quoted on the board.
    competition.audit_entries.filter(text__contains=was).update(text=Replace("text", Value(was), Value(f"“{team}”")))
    announce_results(competition, [team.pk])
