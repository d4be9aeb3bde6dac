import os
from typing import Any

from django.core.management import BaseCommand

from podium.celery import app


class Command(BaseCommand):
    help = "Run the scheduler, which re-sends lost work and carries out scheduled reveals. A site needs one."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        app.Beat(quiet=True).run()
