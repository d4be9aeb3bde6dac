from django.urls import include, path

from podium.urls import urlpatterns as site

urlpatterns = [
    path("api/v1/", include("podium.api.starter")),
    path("competitions/<slug:slug>/", include("podium.web.starter")),
    *site,
]
