from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("podium.api.from_table")),
    path("", include("podium.urls")),
]
