from django.urls import path
from rest_framework import serializers

from accounts.refusals import invalid
from community import awards, marking, rubric
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import Identifier, Input
from podium.api.paging import page_of
from podium.api.replies import reply_from


def points_by_criterion() -> serializers.DictField:
    return serializers.DictField(child=serializers.FloatField(), help_text="By the criterion's id.")


OwnMarks = reply_from(marking.OwnMarks, "OwnMarks", points=points_by_criterion())
WriteupTally = reply_from(marking.Tally, "WriteupTally")


class CriterionText(Input):
    title = serializers.CharField()
    max_points = serializers.IntegerField()
    description = serializers.CharField(default="", allow_blank=True)


class RubricCriterion(CriterionText):
    id = serializers.IntegerField()


class NewMarks(Input):
    points = points_by_criterion()
    note = serializers.CharField(default="", allow_blank=True, help_text="Only you see it.")
    version = serializers.CharField(required=False, help_text="That of the write-up which you read.")

    def validate_points(self, points: dict[str, float]) -> dict[int, float]:
        if not all(key.isdecimal() and len(key) < 20 for key in points):
            raise invalid("points", "Name each criterion by its id.")
        return {int(key): given for key, given in points.items()}


class NewAward(Input):
    team_id = Identifier()
    title = serializers.CharField()
    citation = serializers.CharField(default="", allow_blank=True)


class AwardDetails(NewAward):
    id = serializers.IntegerField()
    team = serializers.CharField()


class Rubric(Endpoint):
    @operation("Read the rubric", reply=page_of(RubricCriterion), parameters=[JOIN_CODE], anonymous=True)
    def get(self) -> object:
        return self.page(rubric.criteria_for(self.viewer))

    @operation("Add a criterion", body=CriterionText, reply=RubricCriterion, status=201)
    def post(self) -> object:
        return rubric.add_criterion(self.viewer, **self.body)


class OneCriterion(Endpoint):
    @operation("Change a criterion", body=CriterionText, reply=RubricCriterion)
    def put(self, criterion_id: int) -> object:
        return rubric.change_criterion(self.viewer, criterion_id, **self.body)

    @operation("Remove a criterion and its marks")
    def delete(self, criterion_id: int) -> None:
        rubric.remove_criterion(self.viewer, criterion_id)


class Marks(Endpoint):
    @operation("Read your marks for a write-up", reply=OwnMarks)
    def get(self, team_id: int) -> object:
        return marking.own_marks(self.viewer, team_id)

    @operation("Mark a write-up", body=NewMarks, reply=OwnMarks)
    def put(self, team_id: int) -> object:
        return marking.give_marks(self.viewer, team_id, **self.body)


class Totals(Endpoint):
    @operation("List the totals of write-ups", reply=page_of(WriteupTally))
    def get(self) -> object:
        """`mean` and `totals` hold others' marks only for an organizer who has opened them."""
        return self.page(marking.tallies(self.viewer))


class OpenTotals(Endpoint):
    @operation("Open the totals of other judges")
    def post(self) -> None:
        """You can then no longer mark the write-ups that others have marked so far. It is logged."""
        marking.disclose_totals(self.viewer)


class Awards(Endpoint):
    @operation("List awards", reply=page_of(AwardDetails), parameters=[JOIN_CODE], anonymous=True)
    def get(self) -> object:
        """Empty until the reveal, except for staff."""
        return self.page(awards.awards_for(self.viewer))

    @operation("Give an award", body=NewAward, reply=AwardDetails, status=201)
    def post(self) -> object:
        return awards.give_award(self.viewer, **self.body)


class OneAward(Endpoint):
    @operation("Take back an award")
    def delete(self, award_id: int) -> None:
        awards.take_back_award(self.viewer, award_id)


urlpatterns = [
    path("rubric/", Rubric.as_view()),
    path("rubric/<int:criterion_id>/", OneCriterion.as_view()),
    path("writeups/<int:team_id>/marks/", Marks.as_view()),
    path("writeups/totals/", Totals.as_view()),
    path("writeups/totals/open/", OpenTotals.as_view()),
    path("awards/", Awards.as_view()),
    path("awards/<int:award_id>/", OneAward.as_view()),
]
