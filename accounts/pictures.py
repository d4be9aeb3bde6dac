"""The site's logo and competitions' banners. They are small, so the database holds them."""

import re

from django.core.files import File

from accounts.models import Picture, Site
from accounts.refusals import invalid
from accounts.users import Person, require_admin

MAX_PICTURE_BYTES = 2_000_000
# No SVG: it can carry scripts.
SIGNATURES = {"image/png": rb"\x89PNG\r\n", "image/jpeg": rb"\xff\xd8\xff", "image/webp": rb"RIFF....WEBP"}


def save_picture(upload: File) -> Picture:
    content = upload.read(MAX_PICTURE_BYTES + 1)
    kind = next((kind for kind, start in SIGNATURES.items() if re.match(start, content, re.DOTALL)), None)
    if kind is None or len(content) > MAX_PICTURE_BYTES:
        raise invalid("file", f"A picture is a PNG, JPEG or WebP file of up to {MAX_PICTURE_BYTES / 1e6:.0f} MB.")
    return Picture.objects.create(content=content, content_type=kind)


def set_logo(admin: Person, upload: File | None) -> None:
    require_admin(admin)
    old = Site.current().logo_id
    Site.change(logo=upload and save_picture(upload))
    Picture.objects.filter(pk=old or 0).delete()
