from importlib import import_module

from django.apps import AppConfig


class LeaderboardConfig(AppConfig):
    name = "leaderboard"

    def ready(self) -> None:
        # Connects the receiver of `results_changed`; models cannot be imported any earlier.
        import_module("leaderboard.standings")
