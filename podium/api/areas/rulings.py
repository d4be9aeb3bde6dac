"""What judges and organizers decide about teams and submissions."""

from collections.abc import Callable

from django.urls import path
from rest_framework import serializers

from competitions.teams import team_of
from podium.api.areas.submissions import SubmissionDetails
from podium.api.areas.teams import TeamDetails
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Input, Reason
from submissions import departures, history, rulings


class Grant(Input):
    count = serializers.IntegerField()


class Retried(serializers.Serializer):
    count = serializers.IntegerField()


class OnTeam(Endpoint):
    def rule(self, ruling: Callable[..., None], team_id: int) -> object:
        ruling(self.viewer, team_id, **self.body)
        return team_of(self.viewer.competition, team_id)


class OnSubmission(Endpoint):
    def rule(self, ruling: Callable[..., None], submission_id: int) -> object:
        viewer, _ = self.caller.view_submission(submission_id)
        ruling(viewer, submission_id, **self.body)
        return history.show_one(viewer, submission_id)


class GrantSubmissions(OnTeam):
    @operation("Grant a team extra submissions", body=Grant, reply=TeamDetails)
    def post(self, id: int) -> object:
        return self.rule(rulings.grant_submissions, id)


class Disqualify(OnTeam):
    @operation("Disqualify a team", body=Reason, reply=TeamDetails)
    def post(self, id: int) -> object:
        return self.rule(rulings.disqualify, id)


class Reinstate(OnTeam):
    @operation("Reinstate a team", body=Reason, reply=TeamDetails)
    def post(self, id: int) -> object:
        return self.rule(rulings.reinstate, id)


class Expel(Endpoint):
    @operation("Take a person out of the competition", body=Reason)
    def post(self, username: str) -> None:
        """They cannot enter again. Their submissions stay with the team."""
        departures.expel(self.viewer, username, **self.body)


class Retry(OnSubmission):
    @operation("Score a submission again", reply=SubmissionDetails)
    def post(self, id: int) -> object:
        return self.rule(rulings.retry, id)


class RetryAll(Endpoint):
    @operation("Score again all that hold up the reveal through our fault", reply=Retried)
    def post(self) -> object:
        return {"count": rulings.retry_all(self.viewer)}


class Waive(OnSubmission):
    @operation("Let the reveal go ahead without a submission", reply=SubmissionDetails)
    def post(self, id: int) -> object:
        return self.rule(rulings.waive, id)


class Invalidate(OnSubmission):
    @operation("Invalidate a submission", body=Reason, reply=SubmissionDetails)
    def post(self, id: int) -> object:
        return self.rule(rulings.invalidate, id)


class Restore(OnSubmission):
    @operation("Restore an invalidated submission", reply=SubmissionDetails)
    def post(self, id: int) -> object:
        return self.rule(rulings.restore, id)


urlpatterns = [
    path("competitions/<slug:slug>/teams/<int:id>/grant/", GrantSubmissions.as_view()),
    path("competitions/<slug:slug>/teams/<int:id>/disqualify/", Disqualify.as_view()),
    path("competitions/<slug:slug>/teams/<int:id>/reinstate/", Reinstate.as_view()),
    path("competitions/<slug:slug>/members/<str:username>/expel/", Expel.as_view()),
    path("competitions/<slug:slug>/submissions/unsettled/retry/", RetryAll.as_view()),
    path("submissions/<int:id>/retry/", Retry.as_view()),
    path("submissions/<int:id>/waive/", Waive.as_view()),
    path("submissions/<int:id>/invalidate/", Invalidate.as_view()),
    path("submissions/<int:id>/restore/", Restore.as_view()),
]
