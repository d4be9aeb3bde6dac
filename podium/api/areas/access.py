"""Who may join a competition, and who judges and organizes it."""

from django.urls import path
from rest_framework import serializers

from competitions import joining, staff
from competitions.models import Admission, Role
from podium.api.areas.competition_shapes import join_facts
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Input, Moment
from podium.api.paging import page_of


class Appointment(Input):
    username = serializers.CharField()
    role = serializers.ChoiceField(Role.Kind.choices)


class StaffMember(serializers.Serializer):
    username = serializers.CharField(source="user.username")
    role = serializers.ChoiceField(Role.Kind.choices, source="kind")


class Roster(Input):
    names = serializers.ListField(child=serializers.CharField(), help_text="User names, or @domains.")


class JoinRequest(serializers.Serializer):
    username = serializers.CharField(source="user.username")
    status = serializers.ChoiceField(Admission.Status.choices)
    team_name = serializers.CharField()
    created_at = Moment()


class Decision(Input):
    approve = serializers.BooleanField()


class JoinCode(serializers.Serializer):
    join_code = serializers.CharField()
    join_link = serializers.CharField()


class Staff(Endpoint):
    @operation("List judges and organizers", reply=page_of(StaffMember))
    def get(self) -> object:
        self.viewer.require_staff()
        return self.page(self.viewer.competition.roles.select_related("user").order_by("id"))

    @operation("Add a judge or organizer", body=Appointment, reply=StaffMember, status=201)
    def post(self) -> object:
        """For someone who has a role already, this changes it."""
        return staff.add_staff(self.viewer, self.body["username"], self.body["role"])


class OneOfStaff(Endpoint):
    @operation("Remove a judge or organizer")
    def delete(self, username: str) -> None:
        staff.remove_staff(self.viewer, username)


class TheRoster(Endpoint):
    @operation("Read the roster", reply=Roster)
    def get(self) -> object:
        self.viewer.require_organizer()
        return self._roster()

    @operation("Replace the roster", body=Roster, reply=Roster)
    def put(self) -> object:
        """It applies while `access` is `roster` or `domain`. People who have joined stay."""
        joining.set_roster(self.viewer, "\n".join(self.body["names"]))
        return self._roster()

    def _roster(self) -> object:
        return {"names": self.viewer.competition.roster.order_by("name").values_list("name", flat=True)}


class JoinRequests(Endpoint):
    @operation("List requests to join", reply=page_of(JoinRequest))
    def get(self) -> object:
        self.viewer.require_organizer()
        requests = self.viewer.competition.admissions.exclude(status=Admission.Status.REMOVED)
        return self.page(requests.select_related("user").order_by("id"))


class OneJoinRequest(Endpoint):
    @operation("Approve or decline a request to join", body=Decision)
    def post(self, username: str) -> None:
        joining.decide_request(self.viewer, username, **self.body)


class NewJoinCode(Endpoint):
    @operation("Replace the join code", reply=JoinCode)
    def post(self) -> object:
        joining.renew_join_code(self.viewer)
        return join_facts(self.request, self.viewer.competition.join_code)


urlpatterns = [
    path("competitions/<slug:slug>/staff/", Staff.as_view()),
    path("competitions/<slug:slug>/staff/<str:username>/", OneOfStaff.as_view()),
    path("competitions/<slug:slug>/roster/", TheRoster.as_view()),
    path("competitions/<slug:slug>/join-requests/", JoinRequests.as_view()),
    path("competitions/<slug:slug>/join-requests/<str:username>/", OneJoinRequest.as_view()),
    path("competitions/<slug:slug>/join-code/", NewJoinCode.as_view()),
]
