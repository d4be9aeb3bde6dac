"""What follows the close: the ceremony and the shake-up report."""

from django.urls import path
from rest_framework import serializers

from accounts.refusals import Refusal
from leaderboard import ceremony, shake_up
from leaderboard.reranking import PublicRuling, rulings_since_reveal
from podium.api.areas.leaderboard import BoardRow
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import Identifier, Input
from podium.api.paging import page_of
from podium.api.replies import reply_from


class Announced(Input):
    team_ids = serializers.ListField(child=Identifier(), help_text="The teams of `final`, in order.")


class Ceremony(Endpoint):
    @operation(
        "Prepare a ceremony",
        reply=reply_from(ceremony.Script, "CeremonyScript", public=BoardRow(many=True), final=BoardRow(many=True)),
    )
    def post(self) -> object:
        """The top places of both boards. Before the reveal, the look is logged."""
        return ceremony.prepare(self.viewer)


class LastStep(Endpoint):
    @operation("Finish a ceremony", body=Announced)
    def post(self) -> None:
        """Reveals the results, unless the top places have changed."""
        self.viewer.require_staff()
        ceremony.finish(self.viewer, self.body["team_ids"])


class Report(Endpoint):
    @operation(
        "Read the shake-up report",
        parameters=[JOIN_CODE],
        reply=reply_from(shake_up.ShakeUp, "ShakeUp"),
        anonymous=True,
        submit_token=True,
    )
    def get(self) -> object:
        return shake_up.shake_up(self.viewer)


class BestUnpicked(Endpoint):
    @operation("Read your best unpicked submission", reply=reply_from(shake_up.Unpicked, "Unpicked"), submit_token=True)
    def get(self) -> object:
        if best := shake_up.best_unpicked(self.viewer):
            return best
        raise Refusal("not_found", "Your team has no scored submission beyond its final picks.", 404)


class Rulings(Endpoint):
    @operation(
        "List the rulings since the reveal",
        parameters=[JOIN_CODE],
        reply=page_of(reply_from(PublicRuling, "PublicRuling")),
        anonymous=True,
        submit_token=True,
    )
    def get(self) -> object:
        """Disqualifications and reinstatements that ranked the teams anew."""
        return self.page(rulings_since_reveal(self.viewer.competition))


urlpatterns = [
    path("competitions/<slug:slug>/leaderboard/rulings/", Rulings.as_view()),
    path("competitions/<slug:slug>/ceremony/", Ceremony.as_view()),
    path("competitions/<slug:slug>/ceremony/finish/", LastStep.as_view()),
    path("competitions/<slug:slug>/shake-up/", Report.as_view()),
    path("competitions/<slug:slug>/shake-up/mine/", BestUnpicked.as_view()),
]
