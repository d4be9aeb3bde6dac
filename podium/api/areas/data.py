from collections.abc import Iterable
from typing import Any

from django.urls import path
from rest_framework import serializers

from competitions import archives, data_files
from competitions.models import DataFile
from podium.addresses import absolute_url
from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import Moment, Upload
from podium.api.paging import page_of
from podium.api.replies import FILE
from podium.downloads import send_stored

PART = {(206, "*/*"): FILE}
SHARED = ("name", "size", "sha256", "is_sample", "created_at")
FOR_ORGANIZERS = ("generated", "sample_error", "leak", "leak_confirmed")


class NewDataFile(Upload):
    sample = serializers.BooleanField(default=False, help_text="This is the sample submission, whatever its name.")
    confirm = serializers.BooleanField(default=False, help_text="Publish it even if it holds the test targets.")


class DataFileSummary(serializers.Serializer):
    name = serializers.CharField()
    size = serializers.IntegerField()
    sha256 = serializers.CharField()
    is_sample = serializers.BooleanField()
    created_at = Moment()
    download_url = serializers.CharField()
    generated = serializers.BooleanField(required=False, help_text="This and what follows is for organizers alone.")
    sample_error = serializers.CharField(required=False)
    leak = serializers.CharField(required=False, help_text="Why the file seems to hold the test targets.")
    leak_confirmed = serializers.BooleanField(required=False)


class TablePreview(serializers.Serializer):
    header = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    columns = serializers.IntegerField()


class DataFileDetails(DataFileSummary):
    preview = TablePreview(allow_null=True)


class FileEndpoint(Endpoint):
    def summaries(self, files: Iterable[DataFile]) -> list[dict[str, Any]]:
        names = (*SHARED, *FOR_ORGANIZERS) if self.viewer.is_organizer else SHARED
        folder = f"/api/v1/competitions/{self.viewer.competition.slug}/files"
        return [
            {name: getattr(file, name) for name in names}
            | {"download_url": absolute_url(self.request, f"{folder}/{file.name}/download/")}
            for file in files
        ]

    def details(self, file: DataFile) -> dict[str, Any]:
        return self.summaries([file])[0] | {"preview": file.preview}


class Files(FileEndpoint):
    @operation("List the data files", reply=page_of(DataFileSummary), submit_token=True)
    def get(self) -> object:
        return self.page(data_files.files_for(self.viewer).defer("preview"), self.summaries)

    @operation("Publish a data file", body=NewDataFile, reply=DataFileDetails, status=201)
    def post(self) -> object:
        """It replaces any file of the same name."""
        self.viewer.require_organizer()
        return self.details(data_files.add_file(self.viewer, self.body.pop("file"), **self.body))


class OneFile(FileEndpoint):
    @operation("Preview a data file", reply=DataFileDetails, submit_token=True)
    def get(self, name: str) -> object:
        return self.details(data_files.file_for(self.viewer, name))

    @operation("Remove a data file")
    def delete(self, name: str) -> None:
        data_files.remove_file(self.viewer, name)


class Confirm(FileEndpoint):
    @operation("Confirm that a file is meant to hold test targets", reply=DataFileDetails)
    def post(self, name: str) -> object:
        data_files.confirm_file(self.viewer, name)
        return self.details(data_files.file_for(self.viewer, name))


class Download(Endpoint):
    @operation("Download a data file", reply=FILE, other_replies=PART, submit_token=True)
    def get(self, name: str) -> object:
        """A `Range` header resumes it."""
        return send_stored(self.request, data_files.file_for(self.viewer, name), name)


class DownloadAll(Endpoint):
    @operation("Download all data as a zip", reply=FILE, other_replies=PART, submit_token=True)
    def get(self) -> object:
        """While a large zip is being packed, the answer is 429 with `Retry-After`."""
        return send_stored(self.request, archives.archive_for(self.viewer), f"{self.viewer.competition.slug}.zip")


urlpatterns = [
    path("competitions/<slug:slug>/files/", Files.as_view()),
    path("competitions/<slug:slug>/files/<str:name>/", OneFile.as_view()),
    path("competitions/<slug:slug>/files/<str:name>/confirm/", Confirm.as_view()),
    path("competitions/<slug:slug>/files/<str:name>/download/", Download.as_view()),
    path("competitions/<slug:slug>/download/", DownloadAll.as_view()),
]
