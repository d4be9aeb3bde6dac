"""The starter notebook's download, and whether the Data page offers it."""

from django.urls import path
from django.views.decorators.http import require_safe

from competitions.viewer import Viewer
from podium.starter.sending import send_notebook
from podium.starter.task import find_task
from podium.web.doors import competition_page, obstacle_to


def offers_notebook(viewer: Viewer) -> bool:
    return obstacle_to(find_task, viewer) is None


urlpatterns = [path("starter.ipynb", require_safe(competition_page(send_notebook)), name="starter_notebook")]
