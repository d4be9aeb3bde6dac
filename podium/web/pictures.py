"""Showing and setting the site's logo and a competition's banner."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from accounts.models import Site
from accounts.pictures import set_logo
from competitions.banners import set_banner
from competitions.viewer import Viewer
from podium.downloads import send_picture
from podium.web.doors import action, competition_page


def logo(request: HttpRequest) -> HttpResponse:
    return send_picture(Site.current().logo)


@competition_page
def banner(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return send_picture(viewer.competition.banner)


@action("site_settings")
def save_logo(request: HttpRequest) -> str:
    set_logo(request.user, None if "remove" in request.POST else request.FILES.get("file"))
    return "Saved."


@action("desk_settings")
def save_banner(request: HttpRequest, viewer: Viewer) -> str:
    set_banner(viewer, None if "remove" in request.POST else request.FILES.get("file"))
    return "Saved."


urlpatterns = [
    path("logo/", logo, name="logo"),
    path("site/logo/", save_logo, name="save_logo"),
    path("competitions/<slug:slug>/banner/", banner, name="banner"),
    path("competitions/<slug:slug>/desk/banner/", save_banner, name="save_banner"),
]
