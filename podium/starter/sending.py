"""The notebook as a download, for the pages and the API alike."""

from django.http import HttpRequest, HttpResponse

from competitions.viewer import Viewer
from podium.addresses import absolute_url
from podium.downloads import send_bytes
from podium.starter.notebook import CONTENT_TYPE, write_notebook
from podium.starter.task import find_task


def send_notebook(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    content = write_notebook(find_task(viewer), absolute_url(request, "/"))
    return send_bytes(content, f"{viewer.competition.slug}-starter.ipynb", CONTENT_TYPE)
