from django.urls import path
from rest_framework import serializers

from accounts.refusals import not_found
from community import handing_in, moderation, writeups
from podium.api.endpoint import JOIN_CODE, Endpoint, operation
from podium.api.inputs import FORM_BYTES, Input, Moment, Reason, Upload
from podium.api.paging import page_of
from podium.api.replies import FILE
from podium.downloads import send_stored


class WriteupText(Input):
    title = serializers.CharField(required=False, allow_blank=True)
    body = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False, help_text="Markdown.")
    links = serializers.ListField(child=serializers.CharField(), required=False)
    version = serializers.CharField(
        required=False, allow_blank=True, help_text="The one that you read. If a teammate has saved since, you get 409."
    )


class NewAttachment(Upload):
    @staticmethod
    def check_length(length: int) -> None:
        handing_in.check_attachment_size(length - FORM_BYTES)


class WriteupAttachment(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    size = serializers.IntegerField()


class WriteupSummary(serializers.Serializer):
    team_id = serializers.IntegerField()
    team = serializers.CharField()
    title = serializers.CharField()
    links = serializers.ListField(child=serializers.CharField())
    attachment = WriteupAttachment(allow_null=True)
    saved_at = Moment()


class WriteupDetails(WriteupSummary):
    id = serializers.IntegerField()
    body = serializers.CharField()
    version = serializers.CharField()
    hidden_for = serializers.CharField(help_text="A moderator's reason; empty unless it is hidden.")


class Writeups(Endpoint):
    @operation("List write-ups", reply=page_of(WriteupSummary), parameters=[JOIN_CODE], anonymous=True)
    def get(self) -> object:
        """After the reveal, all of them in the order of the final board. Before it, your team's, or all for staff."""
        return self.page([entry.writeup for entry in writeups.listing(self.viewer)])


class OneWriteup(Endpoint):
    @operation("Read a write-up", reply=WriteupDetails, parameters=[JOIN_CODE], anonymous=True)
    def get(self, team_id: int) -> object:
        return writeups.writeup_of(self.viewer, team_id)


class Hide(Endpoint):
    @operation("Hide a write-up", body=Reason, reply=WriteupDetails)
    def post(self, team_id: int) -> object:
        return moderation.hide_writeup(self.viewer, team_id, **self.body)


class Restore(Endpoint):
    @operation("Restore a hidden write-up", reply=WriteupDetails)
    def post(self, team_id: int) -> object:
        return moderation.restore_writeup(self.viewer, team_id)


class Download(Endpoint):
    @operation("Download an attachment", reply=FILE, other_replies={(206, "*/*"): FILE})
    def get(self, attachment_id: int) -> object:
        attachment = writeups.attachment_for(self.viewer, attachment_id)
        return send_stored(self.request, attachment, attachment.name)


class OwnWriteup(Endpoint):
    @operation("Read your write-up", reply=WriteupDetails)
    def get(self) -> object:
        if writeup := writeups.own_writeup(self.viewer):
            return writeup
        raise not_found()

    @operation("Hand in or change your write-up", body=WriteupText, reply=WriteupDetails)
    def put(self) -> object:
        """A part that you leave out stays as it is."""
        return handing_in.save_writeup(self.viewer, **self.body)

    @operation("Delete your write-up")
    def delete(self) -> None:
        handing_in.withdraw_writeup(self.viewer)


class OwnAttachment(Endpoint):
    @operation("Attach a file to your write-up", body=NewAttachment, reply=WriteupDetails)
    def put(self) -> object:
        """It replaces any earlier one."""
        self.viewer.team()
        return handing_in.save_writeup(self.viewer, **self.body)

    @operation("Remove your attachment")
    def delete(self) -> None:
        handing_in.save_writeup(self.viewer, drop_file=True)


class Spares(Endpoint):
    @operation("List the write-ups that merges set aside", reply=page_of(WriteupDetails))
    def get(self) -> object:
        return self.page(writeups.spare_writeups(self.viewer))


class OneSpare(Endpoint):
    @operation("Hand in a write-up that was set aside", reply=WriteupDetails)
    def post(self, writeup_id: int) -> object:
        return handing_in.hand_in_spare(self.viewer, writeup_id)

    @operation("Discard a write-up that was set aside")
    def delete(self, writeup_id: int) -> None:
        handing_in.discard_spare(self.viewer, writeup_id)


urlpatterns = [
    path("writeups/", Writeups.as_view()),
    path("writeups/<int:team_id>/", OneWriteup.as_view()),
    path("writeups/<int:team_id>/hide/", Hide.as_view()),
    path("writeups/<int:team_id>/restore/", Restore.as_view()),
    path("attachments/<int:attachment_id>/", Download.as_view()),
    path("team/writeup/", OwnWriteup.as_view()),
    path("team/writeup/attachment/", OwnAttachment.as_view()),
    path("team/writeup/spares/", Spares.as_view()),
    path("team/writeup/spares/<int:writeup_id>/", OneSpare.as_view()),
]
