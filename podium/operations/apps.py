from importlib import import_module

from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "podium.operations"

    def ready(self) -> None:
        import_module("podium.celery")  # Every process that sends a task needs the configured app.
