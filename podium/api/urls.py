from django.urls import include, path, re_path

from podium.api.fallback import unmatched

AREAS = ("competitions", "data", "solution", "teams", "submissions", "leaderboard")

urlpatterns = [
    *(path("api/v1/", include(f"podium.api.areas.{area}")) for area in AREAS),
    re_path(r"^api/v1/", unmatched),  # type: ignore[arg-type]
]
