import csv
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from accounts.passwords import password_link
from accounts.refusals import Refusal
from accounts.tokens import create_token
from accounts.users import create_user
from podium.addresses import site_url
from podium.operations.schema import require_tables


class Command(BaseCommand):
    help = "Create accounts, all or none, and print CSV with each one's API token and link to set a password."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--organizer", action="store_true", help="they may create competitions")
        parser.add_argument("--admin", action="store_true", help="they administer the site")
        parser.add_argument("names", nargs="+", metavar="NAME")

    def handle(self, *args: Any, names: list[str], organizer: bool, admin: bool, **options: Any) -> None:
        require_tables()
        rows, url = [("username", "token", "link")], site_url()
        with transaction.atomic():
            for name in names:
                try:
                    user = create_user(name, organizer=organizer, admin=admin)
                except Refusal as refusal:
                    raise CommandError(f"No account was created, because of “{name}”. {refusal.message}") from None
                rows.append((user.username, create_token(user, "First token")[1], url + password_link(user)))
        csv.writer(self.stdout, lineterminator="\n").writerows(rows)
