"""What binds competitions together: being tracks of one event, or sharing a solution."""

from django.db.models import Q, QuerySet

from competitions.models import Competition


def linked_tracks(competition: Competition) -> QuerySet[Competition]:
    """The competition, and the tracks of its event that share its solution."""
    linked = Q(pk=competition.pk)
    if competition.event_id:
        linked |= Q(event_id=competition.event_id, family=competition.family)
    return Competition.objects.filter(linked).order_by("id")


def exclusive_tracks(competition: Competition) -> QuerySet[Competition]:
    """The competitions, this one among them, of which a person may enter only one."""
    if competition.event and competition.event.one_track_per_person:
        return competition.event.tracks.all()
    return linked_tracks(competition)


def unrevealed_relatives(competition: Competition) -> QuerySet[Competition]:
    """Clones, or the original, whose labels this competition's late scores would give away."""
    relatives = Competition.objects.filter(family=competition.family, revealed_at=None)
    return relatives.exclude(pk__in=linked_tracks(competition))
