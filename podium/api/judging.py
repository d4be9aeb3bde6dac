from django.urls import path
from rest_framework import serializers

from leaderboard.analysis import duels, flags
from leaderboard.analysis.certainty import Certainty
from leaderboard.boards import open_board
from leaderboard.models import Board
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import Identifier
from podium.api.paging import page_of
from podium.api.replies import reply_from

Comparison = reply_from(duels.Comparison, "Comparison")
CertaintyDetails = reply_from(Certainty, "CertaintyDetails")
FlagPage = page_of(reply_from(flags.Flag, "Flag"))


class Pair(serializers.Serializer):
    first = Identifier(default=None, allow_null=True, help_text="A team's id. By default the leader.")
    second = Identifier(default=None, allow_null=True, help_text="By default the team in `close_to` of the first.")


class Noise(serializers.Serializer):
    noise = serializers.FloatField(allow_null=True, help_text="A smaller gap near the top is likely to be luck.")


class HowSure(serializers.Serializer):
    ready = serializers.BooleanField(help_text="False while the private rows' intervals are being worked out.")
    analysis = CertaintyDetails(allow_null=True)


class FlagsFound(FlagPage):  # type: ignore[valid-type, misc]
    waiting = serializers.IntegerField(help_text="Submissions that are still being compared.")


class PublicNoise(Endpoint):
    @operation("Read the public board's noise", parameters=[JOIN_CODE], reply=Noise, anonymous=True, submit_token=True)
    def get(self) -> object:
        return {"noise": open_board(self.viewer, Board.PUBLIC).noise}


class PrivateCertainty(Endpoint):
    @operation(
        "Read how sure the private board is", parameters=[JOIN_CODE], reply=HowSure, anonymous=True, submit_token=True
    )
    def get(self) -> object:
        """Each team's intervals are in the board's rows. Before the reveal this is a judge's logged look."""
        certainty = open_board(self.viewer, Board.PRIVATE, preview=True).certainty
        return {"ready": certainty is not None, "analysis": certainty}


class Compare(Endpoint):
    @operation(
        "Compare two teams", query=Pair, parameters=[JOIN_CODE], reply=Comparison, anonymous=True, submit_token=True
    )
    def get(self) -> object:
        """On the private rows, so before the reveal it is a judge's logged look. A lead above 0 is the first team's."""
        return duels.compare(self.viewer, self.query["first"], self.query["second"])


class Flags(Endpoint):
    @operation("List flags for the judges", reply=FlagsFound)
    def get(self) -> object:
        """Copied predictions and scores too good to be true. Before the reveal, none that rests on a private score."""
        found = flags.flags(self.viewer)
        return self.page(found) | {"waiting": found.waiting}


class PrivateFlags(Endpoint):
    @operation("List flags on private scores", reply=FlagPage)
    def get(self) -> object:
        """Before the reveal each look is logged."""
        return self.page(flags.private_flags(self.viewer, open_board(self.viewer, Board.PRIVATE, preview=True)))


urlpatterns = [
    path("competitions/<slug:slug>/leaderboard/noise/", PublicNoise.as_view()),
    path("competitions/<slug:slug>/leaderboard/certainty/", PrivateCertainty.as_view()),
    path("competitions/<slug:slug>/leaderboard/compare/", Compare.as_view()),
    path("competitions/<slug:slug>/flags/", Flags.as_view()),
    path("competitions/<slug:slug>/flags/private/", PrivateFlags.as_view()),
]
