from typing import Any

from django.core.management.base import BaseCommand, CommandError

from podium.demo.seeding import seed_demo


class Command(BaseCommand):
    help = "Seed the two demo competitions, once. The site's workers must be running."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            seed_demo()
        except TimeoutError as error:
            raise CommandError(error) from error
