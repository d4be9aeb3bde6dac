"""What binds competitions together: being tracks of one event, or sharing a solution."""

from django.db.models import Q, QuerySet

from competitions.models import Competition, Role


def relatives(competition: Competition) -> QuerySet[Competition]:
    """All that share its solution, as tracks or as clones, and the competition itself."""
    return Competition.objects.filter(family=competition.family).order_by("id")


def linked_tracks(competition: Competition) -> QuerySet[Competition]:
    """The competition, and the tracks of its event that share its solution.

    A reveal ends the link: a track that comes after it is to the revealed ones what a clone is.
    """
    linked = Q(pk=competition.pk)
    if competition.event_id:
        unrevealed = competition.revealed_at is None
        linked |= Q(event_id=competition.event_id, family=competition.family, revealed_at__isnull=unrevealed)
    return Competition.objects.filter(linked).order_by("id")


def exclusive_tracks(competition: Competition) -> QuerySet[Competition]:
    """The competitions, this one among them, of which a person may enter only one."""
    if competition.event and competition.event.one_track_per_person:
        return competition.event.tracks.all()
    return linked_tracks(competition)


def unrevealed_relatives(competition: Competition) -> QuerySet[Competition]:
    """Clones, or the original, whose labels this competition's scores could give away."""
    return relatives(competition).filter(revealed_at=None).exclude(pk__in=linked_tracks(competition))


def late_scores_would_leak(competition: Competition) -> bool:
    """Whether they would give away the labels of a clone, or of one for which an organizer uploaded them again."""
    if unrevealed_relatives(competition).exists():
        return True
    if not (competition.revealed_at and competition.solution):
        return False
    organizers = competition.roles.filter(kind=Role.Kind.ORGANIZER).values("user")
    running = Competition.objects.filter(roles__user__in=organizers, launched_at__isnull=False, revealed_at=None)
    return running.filter(solution__fingerprint=competition.solution.fingerprint).exists()
