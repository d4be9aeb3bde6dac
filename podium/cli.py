"""The `podium` command."""

import os
import sys
from importlib import import_module
from importlib.metadata import version

from django.core.management import CommandError, execute_from_command_line
from django.db import OperationalError

from podium.operations.lifeline import end_with_supervisor

USAGE = """\
usage: podium COMMAND [OPTIONS]

  serve     Run the whole site: web server, workers and scheduler
  adduser   Create accounts, and print their tokens and password links
  score     Score a file offline
  doctor    Check a running site by scoring a file through it
  backup    Copy the database and the files into one archive
  restore   Fill an empty site from such an archive
  rebuild   Recompute the leaderboards from the submissions

The parts of a cluster: migrate, web, worker, beat.
`podium COMMAND --help` explains a command, and `podium help` lists Django's too."""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(USAGE)
    elif arguments == ["--version"]:
        print(version("podium"))
    elif arguments[0] == "score":
        # Loaded by name, so that the other commands do not pay for the numerical libraries.
        import_module("podium.operations.offline_score").main(arguments[1:])
    else:
        end_with_supervisor()
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "podium.settings")
        try:
            execute_from_command_line(["podium", *arguments])
        except CommandError as error:  # From the settings, which load before Django would catch it.
            sys.exit(str(error))
        except OperationalError as error:
            sys.exit(f"The database cannot be used: {error}")


if __name__ == "__main__":
    main()
