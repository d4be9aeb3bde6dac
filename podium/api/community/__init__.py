from django.urls import include, path

AREAS = ("discussion", "announcements", "writeups", "marks_and_awards")

urlpatterns = [path("competitions/<slug:slug>/", include(f"podium.api.community.{area}")) for area in AREAS]
