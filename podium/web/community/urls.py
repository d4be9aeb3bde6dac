from django.urls import include, path

urlpatterns = [
    path("discussion/", include("podium.web.community.discussion")),
    path("writeups/", include("podium.web.community.writeups")),
    path("judging/writeups/", include("podium.web.community.judging")),
    path("", include("podium.web.community.announcements")),
    path("", include("podium.web.community.editor")),
]
