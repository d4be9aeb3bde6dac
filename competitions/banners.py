from django.core.files import File

from accounts.models import Picture
from accounts.pictures import save_picture
from competitions.audit import log
from competitions.locking import locked
from competitions.viewer import Viewer


def set_banner(viewer: Viewer, upload: File | None) -> None:
    viewer.require_organizer()
    competition = viewer.competition
    with locked(competition):
        old = competition.banner_id
        competition.write(banner=upload and save_picture(upload))
        Picture.objects.filter(pk=old or 0).delete()
        log(viewer, "settings", "Set the banner." if upload else "Removed the banner.")
