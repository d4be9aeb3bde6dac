from django.urls import include, path

urlpatterns = [
    path("", include("podium.api.urls")),
    path("", include("podium.operations.urls")),
    path("", include("podium.web.urls")),
]
