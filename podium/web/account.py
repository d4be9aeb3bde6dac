"""A person's own pages: first admin, password links, API tokens and notifications."""

from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout, password_validation
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse, reverse_lazy
from django.utils import timezone
from django.views.decorators.cache import never_cache

from accounts import tokens, users
from accounts.models import Token
from leaderboard.profiles import profile
from notifications.inbox import mark_read
from podium.web.doors import action, bound_data, errors_into, go_to, held_codes, paginate, posted, text
from submissions.account_deletion import delete_account


class FirstAdminForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150)
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[password_validation.validate_password],
        help_text="At least 8 characters.",
    )


class ProfileForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150, help_text="Your teams keep their names.")
    wants_mail = forms.BooleanField(label="Send my notifications by e-mail too", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.MAIL_ENABLED:
            del self.fields["wants_mail"]


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, initial="My computer")
    scope = forms.ChoiceField(label="It may do", choices=Token.Scope.choices)
    days = forms.TypedChoiceField(
        label="It expires",
        coerce=int,
        choices=[(0, "Never"), (1, "In a day"), (7, "In a week"), (30, "In 30 days"), (365, "In a year")],
    )


@never_cache
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    users.check_setup_secret(secret)
    form = FirstAdminForm(bound_data(request))
    if form.is_valid():
        with errors_into(form):
            login(
                request, users.create_first_admin(secret, form.cleaned_data["username"], form.cleaned_data["password"])
            )
            messages.success(request, "You are this site's admin.")
            return redirect("home")
    return render(request, "people/setup.html", {"form": form})


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = users.signed_in(request.user)
    form = TokenForm(bound_data(request))
    context: dict[str, Any] = {"form": form, "tokens": user.tokens.order_by("-id")}
    context["profile_form"] = ProfileForm(initial={"username": user.username, "wants_mail": user.wants_mail})
    if form.is_valid():
        values = form.cleaned_data
        expiry = timezone.now() + timedelta(values["days"]) if values["days"] else None
        with errors_into(form):
            _, context["secret"] = tokens.create_token(user, values["name"], values["scope"], expiry)
    return render(request, "people/account.html", context)


@action("account")
def save_account(request: HttpRequest) -> str:
    users.update_account(users.signed_in(request.user), **posted(request, ProfileForm))
    return "Saved."


@action("account")
def delete(request: HttpRequest) -> HttpResponse:
    delete_account(users.signed_in(request.user), text(request.POST, "username"))
    logout(request)
    messages.success(request, "Your account is deleted.")
    return go_to(request, reverse("home"))


@never_cache
def profile_page(request: HttpRequest, username: str) -> HttpResponse:
    return render(request, "people/profile.html", {"profile": profile(request.user, username, held_codes(request))})


@action("account")
def revoke_token(request: HttpRequest, token_id: int) -> str:
    tokens.revoke_token(users.signed_in(request.user), token_id)
    return "The token is revoked."


def inbox(request: HttpRequest) -> HttpResponse:
    user = users.signed_in(request.user)
    page = paginate(request, user.notifications.all())
    shown = list(page)  # Read before they are marked, so that the new ones stand out.
    mark_read(user)
    return render(request, "people/inbox.html", {"page": page, "notifications": shown})


set_password = PasswordResetConfirmView.as_view(
    template_name="people/set_password.html", post_reset_login=True, success_url=reverse_lazy("home")
)

urlpatterns = [
    path("setup/<str:secret>/", setup, name="setup"),
    path("password/<uidb64>/<token>/", set_password, name="set_password"),
    path("account/", account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", revoke_token, name="revoke_token"),
    path("account/save/", save_account, name="save_account"),
    path("account/delete/", delete, name="delete_account"),
    path("people/<str:username>/", profile_page, name="profile"),
    path("notifications/", inbox, name="inbox"),
]
