import sys

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder


def is_up_to_date() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def require_tables() -> None:
    """Set up a new site's tables. Upgrading an existing one is left to the admin, as older code may be using it."""
    if not MigrationRecorder(connection).has_table():
        print(f"Starting a new site in {settings.DATA_DIR}.", file=sys.stderr)
        call_command("migrate", verbosity=0)
    elif not is_up_to_date():
        raise CommandError("The database is from an older release. Run `podium migrate` or `podium serve` first.")
