from collections.abc import Iterator
from typing import Any

from django.core.management import BaseCommand
from django.urls import URLResolver

from podium.urls import urlpatterns


def routes(patterns: list[Any], prefix: str = "/") -> Iterator[str]:
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, f"{prefix}{each.pattern}")
        else:
            yield f"{prefix}{each.pattern}"


class Command(BaseCommand):
    help = "Print the pattern of every address."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("\n".join(routes(urlpatterns)))
