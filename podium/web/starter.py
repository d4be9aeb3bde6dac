"""The starter notebook's download, and whether the Data page offers it."""

from django.urls import path
from django.views.decorators.http import require_safe

from accounts.refusals import Refusal
from competitions.viewer import Viewer
from podium.starter.sending import send_notebook
from podium.starter.task import find_task
from podium.web.doors import competition_page


def notebook_obstacle(viewer: Viewer) -> Refusal | None:
    """Why the viewer can have no notebook, if that is so."""
    try:
        find_task(viewer)
    except Refusal as refusal:
        return refusal
    return None


def offers_notebook(viewer: Viewer) -> bool:
    return notebook_obstacle(viewer) is None


urlpatterns = [path("starter.ipynb", require_safe(competition_page(send_notebook)), name="starter_notebook")]
