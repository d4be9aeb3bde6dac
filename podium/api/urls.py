from django.urls import URLPattern, URLResolver, include, path, re_path

from podium.api.fallback import unmatched

# Modules of `podium.api` with `urlpatterns`, in the order in which the OpenAPI document lists them.
MODULES = (
    "areas.competitions",
    "areas.teams",
    "areas.data",
    "starter",
    "areas.submissions",
    "areas.leaderboard",
    "areas.invitations",
    "community",
    "from_table",
    "areas.solution",
    "areas.access",
    "areas.desk",
    "areas.rulings",
    "judging",
    "areas.results",
    "areas.events",
    "areas.metrics",
    "areas.account",
    "areas.site",
    "areas.pictures",
    "reference",
    "kaggle.urls",
)

endpoints: list[URLPattern | URLResolver] = [
    *(path("", include(f"podium.api.{module}")) for module in MODULES),
    re_path("", unmatched),  # type: ignore[arg-type]
]
urlpatterns = [path("api/v1/", include(endpoints))]
