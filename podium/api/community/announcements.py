from django.urls import path
from rest_framework import serializers

from community import announcements
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import Input, Moment
from podium.api.paging import page_of


class AnnouncementText(Input):
    title = serializers.CharField()
    body = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False, help_text="Markdown.")


class AnnouncementDetails(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    body = serializers.CharField()
    author = serializers.CharField(allow_null=True)
    created_at = Moment()
    edited_at = Moment(allow_null=True)


class Announcements(Endpoint):
    @operation(
        "List announcements",
        reply=page_of(AnnouncementDetails),
        parameters=[JOIN_CODE],
        anonymous=True,
        submit_token=True,
    )
    def get(self) -> object:
        return self.page(announcements.announcements_for(self.viewer))

    @operation("Announce something", body=AnnouncementText, reply=AnnouncementDetails, status=201)
    def post(self) -> object:
        """Every competitor is notified."""
        return announcements.announce(self.viewer, **self.body)


class OneAnnouncement(Endpoint):
    @operation("Correct an announcement", body=AnnouncementText, reply=AnnouncementDetails)
    def patch(self, announcement_id: int) -> object:
        return announcements.correct(self.viewer, announcement_id, **self.body)

    @operation("Withdraw an announcement")
    def delete(self, announcement_id: int) -> None:
        announcements.withdraw(self.viewer, announcement_id)


urlpatterns = [
    path("announcements/", Announcements.as_view()),
    path("announcements/<int:announcement_id>/", OneAnnouncement.as_view()),
]
