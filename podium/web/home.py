"""The front page, and the ways into an invite-only competition."""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone

from competitions.join_codes import redeem
from competitions.models import Competition, Membership
from competitions.viewer import visible_competitions
from podium.addresses import client_network
from podium.web.doors import held_codes, paginate, remember_code, text

CARDS_PER_PAGE = 24


def as_cards(request: HttpRequest, competitions: QuerySet[Competition]) -> QuerySet[Competition]:
    own = Membership.objects.filter(competition=OuterRef("pk"), user_id=request.user.pk or 0)
    return competitions.defer("overview", "rules").annotate(team_count=Count("teams"), joined=Exists(own))


def home(request: HttpRequest) -> HttpResponse:
    found = as_cards(request, visible_competitions(request.user, held_codes(request)))
    if search := text(request.GET, "q"):
        found = found.filter(Q(title__icontains=search) | Q(tagline__icontains=search))
    now, launched = timezone.now(), found.exclude(launched_at=None)
    finished = paginate(request, launched.filter(ends_at__lte=now).order_by("-ends_at"), CARDS_PER_PAGE)
    shelves = {
        "Open": launched.filter(starts_at__lte=now, ends_at__gt=now).order_by("ends_at"),
        "Upcoming": launched.filter(starts_at__gt=now).order_by("starts_at"),
        "Your drafts": found.filter(launched_at=None).order_by("-id"),
        "Finished": finished,
    }
    context = {
        "shelves": {title: cards for title, cards in shelves.items() if cards},
        "page": finished,
        "search": search,
    }
    return render(request, "home.html", context)


def follow_code(request: HttpRequest, code: str = "") -> HttpResponse:
    opened = redeem(request.user, code or text(request.GET, "code"), client_network(request))
    remember_code(request, opened.join_code)
    return redirect(opened)


urlpatterns = [
    path("", home, name="home"),
    path("join/", follow_code, name="enter_code"),
    path("join/<str:code>/", follow_code, name="join_link"),
]
