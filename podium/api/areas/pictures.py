"""The site's logo and competitions' banners."""

from django.urls import path

from accounts.pictures import MAX_PICTURE_BYTES, set_logo
from accounts.refusals import Refusal
from competitions.banners import set_banner
from podium.api.areas.site import AdminEndpoint
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import FORM_BYTES, Upload
from podium.api.replies import FILE
from podium.downloads import send_picture


class NewPicture(Upload):
    @staticmethod
    def check_length(length: int) -> None:
        if length > MAX_PICTURE_BYTES + FORM_BYTES:
            raise Refusal("too_large", f"A picture may hold up to {MAX_PICTURE_BYTES / 1e6:.0f} MB.", 413)


class Banner(Endpoint):
    @operation("Download the banner", parameters=[JOIN_CODE], reply=FILE, anonymous=True)
    def get(self) -> object:
        return send_picture(self.viewer.competition.banner)

    @operation("Set the banner", body=NewPicture)
    def put(self) -> None:
        self.viewer.require_organizer()
        set_banner(self.viewer, self.body["file"])

    @operation("Remove the banner")
    def delete(self) -> None:
        set_banner(self.viewer, None)


class Logo(AdminEndpoint):
    @operation("Set the logo", body=NewPicture)
    def put(self) -> None:
        set_logo(self.caller.user, self.body["file"])

    @operation("Remove the logo")
    def delete(self) -> None:
        set_logo(self.caller.user, None)


urlpatterns = [path("competitions/<slug:slug>/banner/", Banner.as_view()), path("site/logo/", Logo.as_view())]
