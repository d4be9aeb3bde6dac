"""The site, and before it the yardsticks: views that sign the user in and fetch one row."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from rest_framework.request import Request
from rest_framework.views import APIView

from competitions.models import Competition
from podium import urls


def bare_page(request: HttpRequest, slug: str) -> HttpResponse:
    return HttpResponse(f"{request.user} {Competition.objects.get(slug=slug)}")


class BareEndpoint(APIView):
    schema = None

    def get(self, request: Request, slug: str) -> HttpResponse:
        return bare_page(request, slug)


handler404 = urls.handler404
urlpatterns = [
    path("bare/page/<slug:slug>/", bare_page),
    path("bare/api/<slug:slug>/", BareEndpoint.as_view()),
    *urls.urlpatterns,
]
