import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from benchmarks.rig.seeding import seed


class Command(BaseCommand):
    help = "Add a running competition in bulk, and print its people's credentials as JSON."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="holds solution.csv, train.csv and entry-*.csv")
        parser.add_argument("teams", type=int)
        parser.add_argument("submissions", type=int)

    def handle(self, *args: Any, folder: Path, teams: int, submissions: int, **options: Any) -> None:
        self.stdout.write(json.dumps(seed(folder, teams, submissions)))
