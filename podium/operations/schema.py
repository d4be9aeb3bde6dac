from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def require_tables() -> None:
    """Set up a new site's tables. Upgrading an existing one is left to the admin, as older code may be using it."""
    executor = MigrationExecutor(connection)
    if not executor.loader.applied_migrations:
        call_command("migrate", verbosity=0)
    elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError("The database is from an older release. Run `podium migrate` or `podium serve` first.")
