from typing import Any

from community.models import Criterion
from community.rubric import criteria_for
from competitions import cloning
from competitions.viewer import Viewer


def clone(viewer: Viewer, **options: Any) -> Viewer:
    """`competitions.cloning.clone`, with the rubric too."""
    copy = cloning.clone(viewer, **options)
    criteria = criteria_for(viewer).values("title", "description", "max_points")
    Criterion.objects.bulk_create(Criterion(competition=copy.competition, **criterion) for criterion in criteria)
    return copy
