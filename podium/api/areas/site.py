"""What a site admin does."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request

from accounts import users
from accounts.models import Site, User
from accounts.passwords import password_link
from competitions import staff
from competitions.models import Competition
from podium.addresses import absolute_url
from podium.api.areas.account import Account
from podium.api.areas.competition_shapes import CompetitionDetails, CompetitionSummary, details, summarised
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Input, Search
from podium.api.paging import page_of
from podium.demo.removal import remove_demo


class SiteSettings(Input, serializers.ModelSerializer):
    class Meta:
        model = Site
        fields = ("name", "open_signup", "provider_signup")


class Rights(Input):
    organizer = serializers.BooleanField(default=False)
    admin = serializers.BooleanField(default=False)


class NewAccount(Rights):
    username = serializers.CharField()


class AccountWithLink(Account):
    link = serializers.SerializerMethodField(help_text="Sets the account's password, once.")

    def get_link(self, user: User) -> str:
        return absolute_url(self.context["request"], password_link(user))


class AdminEndpoint(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        users.require_admin(self.caller.user)

    def people(self) -> QuerySet[User]:
        return User.objects.filter(simulated=False, is_active=True).order_by("username")

    def person(self, username: str) -> User:
        return get_object_or_404(self.people(), username__iexact=username)


class Settings(AdminEndpoint):
    @operation("Read the site settings", reply=SiteSettings)
    def get(self) -> object:
        return Site.current()

    @operation("Change the site settings", body=SiteSettings, reply=SiteSettings)
    def patch(self) -> object:
        Site.change(**self.body)
        return Site.current()


class Accounts(AdminEndpoint):
    @operation("List accounts", query=Search, reply=page_of(Account))
    def get(self) -> object:
        return self.page(self.people().filter(username__icontains=self.query["search"]))

    @operation("Create an account", body=NewAccount, reply=AccountWithLink, status=201)
    def post(self) -> object:
        return users.create_user(self.body.pop("username"), **self.body)


class OneAccount(AdminEndpoint):
    @operation("Change the rights of an account", body=Rights, reply=Account)
    def patch(self, username: str) -> object:
        user = self.person(username)
        organizer, admin = self.body.get("organizer", user.is_organizer), self.body.get("admin", user.is_superuser)
        users.set_rights(self.caller.user, user, organizer=organizer, is_admin=admin)
        return self.person(username)


class PasswordLink(AdminEndpoint):
    @operation("Make a link that sets a password", reply=AccountWithLink)
    def post(self, username: str) -> object:
        return self.person(username)


class AllCompetitions(AdminEndpoint):
    @operation("List every competition of the site", reply=page_of(CompetitionSummary))
    def get(self) -> object:
        return self.page(summarised(self.caller, Competition.objects.order_by("-id")))


class StepIn(AdminEndpoint):
    @operation("Make yourself an organizer of a competition", reply=CompetitionDetails)
    def post(self) -> object:
        """An admin has no rights in a competition until then. It is logged."""
        staff.step_in(self.caller.user, get_object_or_404(Competition, slug=self.kwargs["slug"]))
        return details(self.request, self.viewer)


class Demo(AdminEndpoint):
    @operation("Remove the demo")
    def delete(self) -> None:
        remove_demo(self.caller.user)


urlpatterns = [
    path("site/", Settings.as_view()),
    path("site/users/", Accounts.as_view()),
    path("site/users/<str:username>/", OneAccount.as_view()),
    path("site/users/<str:username>/password-link/", PasswordLink.as_view()),
    path("site/competitions/", AllCompetitions.as_view()),
    path("site/competitions/<slug:slug>/step-in/", StepIn.as_view()),
    path("site/demo/", Demo.as_view()),
]
