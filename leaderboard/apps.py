from importlib import import_module

from django.apps import AppConfig


class LeaderboardConfig(AppConfig):
    name = "leaderboard"

    def ready(self) -> None:
        # Connects the receivers of `results_changed`, in this order; models cannot be imported any earlier.
        import_module("leaderboard.standings")
        import_module("leaderboard.analysis.schedule")
