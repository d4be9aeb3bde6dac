from django.urls import include, path, re_path

from podium.api.fallback import unmatched

# Modules of `podium.api.areas`, in the order in which the OpenAPI document lists them.
AREAS = (
    "competitions",
    "teams",
    "data",
    "submissions",
    "leaderboard",
    "invitations",
    "solution",
    "access",
    "desk",
    "rulings",
    "events",
    "metrics",
    "account",
    "site",
)

urlpatterns = [
    *(path("api/v1/", include(f"podium.api.areas.{area}")) for area in AREAS),
    path("api/v1/", include("podium.api.reference")),
    path("api/v1/", include("podium.api.kaggle.urls")),
    re_path(r"^api/v1/", unmatched),  # type: ignore[arg-type]
]
