from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from competitions.models import Competition
from leaderboard.standings import rebuild
from podium.operations.schema import require_tables


class Command(BaseCommand):
    help = "Recompute leaderboards from the stored scores."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slugs", nargs="*", metavar="SLUG", help="default: every competition")

    def handle(self, *args: Any, slugs: list[str], **options: Any) -> None:
        require_tables()
        competitions = Competition.objects.filter(slug__in=slugs) if slugs else Competition.objects.all()
        if unknown := set(slugs) - {competition.slug for competition in competitions}:
            raise CommandError(f"There is no competition called {', '.join(sorted(unknown))}.")
        for competition in competitions:
            rebuild(competition)
            self.stdout.write(f"Rebuilt {competition.slug}")
