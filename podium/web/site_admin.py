"""The site admin's pages: people, site settings, competitions and custom metrics."""

from typing import Any

from django import forms
from django.apps import apps
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache

from accounts import users
from accounts.models import Site, User
from accounts.passwords import password_link
from competitions import metrics, staff
from competitions.models import Competition, CustomMetric
from podium.addresses import absolute_url
from podium.demo.removal import remove_demo
from podium.web.doors import action, bound_data, errors_into, go_to, paginate, posted, text


class SiteForm(forms.ModelForm):
    class Meta:
        model = Site
        fields = ["name", "open_signup", "provider_signup"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not apps.is_installed("allauth.socialaccount"):
            del self.fields["provider_signup"]


class MetricForm(forms.ModelForm):
    class Meta:
        model = CustomMetric
        fields = ["title", "name", "description", "higher_is_better", "source"]
        widgets = {"description": forms.Textarea({"rows": 2}), "source": forms.Textarea({"rows": 16, "data-code": ""})}
        help_texts = {
            "name": "What the API calls it, such as weighted_cost.",
            "source": "Define score(solution, submission, row_id_column_name), as on Kaggle. It runs on this server.",
        }


@never_cache
def people(request: HttpRequest) -> HttpResponse:
    users.require_admin(request.user)
    search = text(request.GET, "q")
    found = User.objects.filter(simulated=False, is_active=True, username__icontains=search)
    page = paginate(request, found.order_by("-is_superuser", "-is_organizer", "username"))
    return render(request, "site/people.html", {"page": page, "search": search})


@action("site_people")
def add_person(request: HttpRequest) -> str:
    users.require_admin(request.user)
    return _link_message(request, users.create_user(text(request.POST, "username")))


@action("site_people")
def change_rights(request: HttpRequest, user_id: int) -> str:
    users.require_admin(request.user)
    user, rights = get_object_or_404(User, pk=user_id), request.POST.get("rights")
    users.set_rights(request.user, user, organizer=rights == "organizer", is_admin=rights == "admin")
    return f"Saved the rights of {user}."


@action("site_people")
def new_password_link(request: HttpRequest, user_id: int) -> str:
    users.require_admin(request.user)
    return _link_message(request, get_object_or_404(User, pk=user_id))


def _link_message(request: HttpRequest, user: User) -> str:
    return f"Give {user} this one-time link to set a password: {absolute_url(request, password_link(user))}"


@never_cache
def site_settings(request: HttpRequest) -> HttpResponse:
    users.require_admin(request.user)
    context = {
        "form": SiteForm(instance=Site.current()),
        "page": paginate(request, Competition.objects.order_by("-id")),
        "has_demo": Competition.objects.filter(demo=True).exists(),
        "metrics": CustomMetric.objects.order_by("title"),
    }
    return render(request, "site/settings.html", context)


@action("site_settings")
def save_site(request: HttpRequest) -> str:
    users.require_admin(request.user)
    Site.change(**posted(request, SiteForm))
    return "Saved."


@action("home")
def drop_demo(request: HttpRequest) -> str:
    remove_demo(request.user)
    return "The demo is removed."


@action("site_settings")
def step_in(request: HttpRequest, competition_id: int) -> HttpResponse:
    users.require_admin(request.user)
    competition = get_object_or_404(Competition, pk=competition_id)
    staff.step_in(request.user, competition)
    return go_to(request, reverse("desk", args=[competition.slug]))


def edit_metric(request: HttpRequest, name: str | None = None) -> HttpResponse:
    users.require_admin(request.user)
    metric = get_object_or_404(CustomMetric, name=name) if name else CustomMetric()
    form = MetricForm(bound_data(request), instance=metric)
    form.fields["name"].disabled = bool(name)
    if form.is_valid():
        with errors_into(form):
            metrics.save_custom_metric(request.user, metric)
            messages.success(request, f"Saved {metric.title}. Organizers can choose it.")
            return redirect("site_settings")
    return render(request, "site/metric.html", {"form": form, "name": name})


@action("site_settings")
def delete_metric(request: HttpRequest, name: str) -> str:
    users.require_admin(request.user)
    metrics.delete_custom_metric(request.user, get_object_or_404(CustomMetric, name=name))
    return "The metric is deleted."


urlpatterns = [
    path("", site_settings, name="site_settings"),
    path("save/", save_site, name="save_site"),
    path("demo/remove/", drop_demo, name="remove_demo"),
    path("people/", people, name="site_people"),
    path("people/add/", add_person, name="add_person"),
    path("people/<int:user_id>/rights/", change_rights, name="change_rights"),
    path("people/<int:user_id>/password-link/", new_password_link, name="new_password_link"),
    path("competitions/<int:competition_id>/step-in/", step_in, name="step_in"),
    path("new-metric/", edit_metric, name="new_metric"),
    path("metrics/<slug:name>/", edit_metric, name="edit_metric"),
    path("metrics/<slug:name>/delete/", delete_metric, name="delete_metric"),
]
