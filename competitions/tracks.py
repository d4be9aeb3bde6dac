"""What binds competitions together: being tracks of one event, or sharing a solution."""

from django.db.models import Q, QuerySet

from competitions.models import Competition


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
    """Clones, or the original, whose labels this competition's late scores would give away."""
    return relatives(competition).filter(revealed_at=None).exclude(pk__in=linked_tracks(competition))
