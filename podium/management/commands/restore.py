import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DataError, IntegrityError

from podium import data_folder
from podium.operations.backup import restore


class Command(BaseCommand):
    help = "Fill an empty, stopped site from a backup. Its database and its storage may be of another kind."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with data_folder.sole_use(settings.DATA_DIR):
                restore(file)
        except (BadZipFile, zlib.error, KeyError) as error:
            raise CommandError(f"{file} is damaged, or is no backup of Podium. {error}") from error
        except (OSError, ValueError, DataError, IntegrityError) as error:
            raise CommandError(f"Nothing was restored. {error}") from error
        self.stdout.write(f"Restored {file}.")
