from collections.abc import Collection

from django.dispatch import Signal

from competitions.models import Competition

results_changed = Signal()


def announce_results(
    competition: Competition,
    team_ids: Collection[int] | None = None,
    *,
    private_only: bool = False,
    routine: bool = False,
) -> None:
    """Have the standings of these teams, or of all, recomputed. Call it while holding the competition's lock.

    A team's new score or pick is `routine`: it changes no benchmark, and no rank of the past.
    """
    results_changed.send(
        Competition, competition=competition, team_ids=team_ids, private_only=private_only, routine=routine
    )
