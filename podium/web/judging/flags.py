from django.http import HttpRequest, HttpResponse

from competitions.viewer import Viewer
from leaderboard.analysis.flags import flags
from podium.web.doors import competition_page, paginate, show


@competition_page
def all_flags(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "judging/flags_page.html", page=paginate(request, flags(viewer)))
