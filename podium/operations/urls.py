from django.urls import path

from podium.operations import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("metrics", views.metrics, name="prometheus"),  # type: ignore[arg-type]
]
