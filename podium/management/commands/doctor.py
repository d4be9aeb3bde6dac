from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from podium.operations.doctor import Doctor


class Command(BaseCommand):
    help = "Check every part of a running site, and score a file through its workers."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--wait", type=float, default=15, metavar="SECONDS", help="for each part; default: 15")

    def handle(self, *args: Any, wait: float, **options: Any) -> None:
        failed = []
        for name, check in Doctor(wait).checks.items():
            try:
                self.stdout.write(f"ok      {name}: {check()}")
            except Exception as error:
                self.stdout.write(f"FAILED  {name}: {' '.join(str(error).split())}")
                failed.append(name)
            if failed == ["database"]:
                break  # The rest would only fail for the same reason.
        if failed:
            raise CommandError(f"Not well: {', '.join(failed)}.")
