"""The caller's own account, tokens and notifications."""

from django.urls import path
from rest_framework import serializers

from accounts import tokens
from accounts.models import Token
from accounts.refusals import invalid
from accounts.users import update_account
from leaderboard.profiles import Profile, profile
from notifications import inbox
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Input, Moment
from podium.api.paging import page_of
from podium.api.replies import reply_from
from submissions.account_deletion import delete_account


class Account(serializers.Serializer):
    username = serializers.CharField()
    organizer = serializers.BooleanField(source="may_organize", help_text="May create competitions.")
    admin = serializers.BooleanField(source="is_superuser")


class OwnAccount(Account):
    wants_mail = serializers.BooleanField(help_text="Notifications go by e-mail too, if the site sends any.")


class AccountChange(Input):
    username = serializers.CharField()
    wants_mail = serializers.BooleanField()


class Confirmation(Input):
    username = serializers.CharField(help_text="Your own, to confirm.")


class NewToken(Input):
    name = serializers.CharField()
    scope = serializers.ChoiceField(Token.Scope.choices, default=Token.Scope.FULL.value)
    expires_at = Moment(required=False, allow_null=True, help_text="By default, when the calling token expires.")


class TokenSummary(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    scope = serializers.ChoiceField(Token.Scope.choices)
    created_at = Moment()
    expires_at = Moment(allow_null=True)


class IssuedToken(TokenSummary):
    token = serializers.CharField(help_text="The secret. It is not stored, so it is shown this once.")


class Notification(serializers.Serializer):
    # No id: gaps in the sequence would show when organizers were told of a failure on the private rows.
    text = serializers.CharField()
    link = serializers.CharField(help_text="The path of a page on this site.")
    created_at = Moment()
    read = serializers.BooleanField()


class Me(Endpoint):
    @operation("Read your account", reply=OwnAccount)
    def get(self) -> object:
        return self.caller.user

    @operation("Change your account", body=AccountChange, reply=OwnAccount)
    def patch(self) -> object:
        update_account(self.caller.user, **self.body)
        return self.caller.user


class Deletion(Endpoint):
    @operation("Delete your account", body=Confirmation)
    def post(self) -> None:
        """Your teams keep their submissions and ranks. It cannot be undone."""
        delete_account(self.caller.user, self.body["username"])


class Person(Endpoint):
    @operation("Read a profile", reply=reply_from(Profile, "Profile"), anonymous=True)
    def get(self, username: str) -> object:
        return profile(self.caller.person, username)


class Tokens(Endpoint):
    @operation("List your tokens", reply=page_of(TokenSummary))
    def get(self) -> object:
        return self.page(self.caller.user.tokens.order_by("-id"))

    @operation("Make a token", body=NewToken, reply=IssuedToken, status=201)
    def post(self) -> object:
        latest = self.caller.token.expires_at if self.caller.token else None
        expiry = self.body.get("expires_at", latest)
        if latest and (expiry is None or expiry > latest):
            raise invalid("expires_at", "A token cannot make one that outlives it. Use your account page.")
        token, secret = tokens.create_token(self.caller.user, self.body["name"], self.body["scope"], expiry)
        self.headers["Cache-Control"] = "no-store"
        return {**TokenSummary(token).data, "token": secret}


class OneToken(Endpoint):
    @operation("Revoke a token")
    def delete(self, id: int) -> None:
        tokens.revoke_token(self.caller.user, id)


class Notifications(Endpoint):
    @operation("List your notifications", reply=page_of(Notification))
    def get(self) -> object:
        return self.page(self.caller.user.notifications.all())


class MarkRead(Endpoint):
    @operation("Mark your notifications as read")
    def post(self) -> None:
        inbox.mark_read(self.caller.user)


urlpatterns = [
    path("me/", Me.as_view()),
    path("me/delete/", Deletion.as_view()),
    path("people/<str:username>/", Person.as_view()),
    path("me/tokens/", Tokens.as_view()),
    path("me/tokens/<int:id>/", OneToken.as_view()),
    path("me/notifications/", Notifications.as_view()),
    path("me/notifications/read/", MarkRead.as_view()),
]
