from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from podium.operations.doctor import PARTS, Doctor


class Command(BaseCommand):
    help = "Check every part of a running site, and score a file through its workers."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--wait", type=float, default=15, metavar="SECONDS", help="for each part; default: 15")
        parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))

    def handle(self, *args: Any, wait: float, only: list[str], **options: Any) -> None:
        failed, doctor = [], Doctor(wait)
        for name in only:
            try:
                self.stdout.write(f"ok      {name}: {doctor.examine(name)}")
            except Exception as error:
                self.stdout.write(f"FAILED  {name}: {' '.join(str(error).split())}")
                failed.append(name)
            if failed == ["database"]:
                break  # The rest would only fail for the same reason.
        if failed:
            raise CommandError(f"Not well: {', '.join(failed)}.")
