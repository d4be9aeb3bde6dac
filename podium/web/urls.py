from django.urls import include, path

from podium.web.desk.running import create

competition_pages = [
    path("leaderboard/", include("podium.web.board")),
    path("", include("podium.web.competition")),
    path("leaderboard/shake-up/", include("podium.web.shake_up")),
    path("ceremony/", include("podium.web.ceremony")),
    path("", include("podium.web.starter")),
    path("", include("podium.web.community.urls")),
    path("projector/", include("podium.web.projector")),
    path("submit/", include("podium.web.submitting")),
    path("team/", include("podium.web.team")),
    path("desk/", include("podium.web.desk.running")),
    path("desk/", include("podium.web.desk.material")),
    path("desk/", include("podium.web.desk.rulings")),
    path("desk/access/", include("podium.web.desk.access")),
    path("judging/", include("podium.web.judging.room")),
]

urlpatterns = [
    path("", include("podium.web.from_table")),
    path("competitions/new/", create, name="new_competition"),
    path("competitions/<slug:slug>/", include(competition_pages)),
    path("", include("podium.web.home")),
    path("", include("podium.web.account")),
    path("", include("podium.web.pictures")),
    path("accounts/", include("allauth.urls")),
    path("site/", include("podium.web.site_admin")),
    path("events/", include("podium.web.events")),
]
