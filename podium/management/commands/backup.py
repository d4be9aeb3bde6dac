from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from podium.operations.backup import back_up


class Command(BaseCommand):
    help = "Copy the database, the files and the secret key into one zip. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} exists already. Pick another name.")
        try:
            lost = back_up(file)
        except OSError as error:
            raise CommandError(f"No backup was written. {error}") from error
        self.stdout.write(
            f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB). It holds the solutions: keep it private."
        )
        if lost:
            raise CommandError(f"It lacks {len(lost):,} of the files, which the site has lost, such as {min(lost)}.")
