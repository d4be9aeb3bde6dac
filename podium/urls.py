from django.urls import include, path

handler404 = "podium.web.refusals.page_not_found"
handler500 = "podium.web.refusals.server_error"

urlpatterns = [
    path("", include("podium.api.urls")),
    path("", include("podium.operations.urls")),
    path("", include("podium.web.urls")),
]
