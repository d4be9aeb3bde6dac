from functools import partial

from django.db import transaction
from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from podium.api.endpoint import Endpoint, operation
from podium.api.inputs import FORM_BYTES, Identifier, Input, Moment, Search, Upload
from podium.api.paging import page_of
from podium.api.replies import FILE, reply_from
from podium.downloads import send_stored
from podium.receipt import received_at
from submissions import history, intake, picks, quota, searching
from submissions.models import Kind, Status

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="Up to 200 characters. A retry with the same key and file returns the first submission.",
)

SubmissionDetails = reply_from(
    history.Shown,
    "Submission",
    status=serializers.ChoiceField(Status.choices),
    kind=serializers.ChoiceField(Kind.choices),
    private_score=serializers.FloatField(allow_null=True, help_text="Null until the reveal."),
    final=serializers.BooleanField(help_text="Picked by the team."),
    automatic_final=serializers.BooleanField(help_text="Fills a final slot that the team left empty."),
)


class Predictions(Upload):
    # An empty file fails as any other bad file does.
    file = serializers.FileField(allow_empty_file=True)

    @staticmethod
    def check_length(length: int) -> None:
        intake.check_size(length - FORM_BYTES)


class Notes(Input):
    description = serializers.CharField(required=False, allow_blank=True)
    cv_score = serializers.FloatField(required=False, allow_null=True, help_text="Your own cross-validation score.")


class NewSubmission(Predictions, Notes):
    pass


class NewTrial(Predictions):
    benchmark = serializers.CharField(default="", allow_blank=True, help_text="A name under which the boards show it.")


class SubmissionChange(Notes):
    final = serializers.BooleanField()


class SubmissionFilter(Search):
    status = serializers.ChoiceField(Status.choices, required=False)
    kind = serializers.ChoiceField(Kind.choices, required=False)
    team = Identifier(required=False)


class Limit(serializers.Serializer):
    name = serializers.CharField()
    allowed = serializers.IntegerField()
    used = serializers.IntegerField()
    left = serializers.IntegerField()
    resets_at = Moment(allow_null=True)


class Quota(serializers.Serializer):
    left = serializers.IntegerField()
    resets_at = Moment(allow_null=True, help_text="When more come; null if none will.")
    extra = serializers.IntegerField(help_text="Granted by an organizer and not yet used.")
    used_today = serializers.IntegerField()
    used_in_all = serializers.IntegerField()
    limits = Limit(many=True)


class Submissions(Endpoint):
    @operation("List submissions", query=SubmissionFilter, reply=page_of(SubmissionDetails), submit_token=True)
    def get(self) -> object:
        """Your team's, newest first. Judges and organizers get everyone's."""
        return self.page(searching.filter_submissions(self.viewer, **self.query), partial(history.show, self.viewer))

    @operation(
        "Submit predictions",
        body=NewSubmission,
        parameters=[IDEMPOTENCY_KEY],
        reply=SubmissionDetails,
        status=201,
        submit_token=True,
    )
    def post(self) -> object:
        """Poll the submission until it is no longer `pending`. A bad file becomes `failed` and costs no quota."""
        if self.viewer.team_id is None:
            intake.find_slot(self.viewer)  # Refuses an outsider before their upload is read.
        key = self.request.headers.get("Idempotency-Key", "")
        submission = intake.submit(
            self.viewer, self.body.pop("file"), received_at(self.request), idempotency_key=key, **self.body
        )
        return history.show(self.viewer, [submission])[0]


class Trials(Endpoint):
    @operation("Send a test submission or a benchmark", body=NewTrial, reply=SubmissionDetails, status=201)
    def post(self) -> object:
        self.viewer.require_organizer()
        submission = intake.submit_trial(self.viewer, self.body.pop("file"), **self.body)
        return history.show_one(self.viewer, submission.pk)


class OwnQuota(Endpoint):
    @operation("Read your quota", reply=Quota, submit_token=True)
    def get(self) -> object:
        return quota.quota_of(self.viewer.competition, self.viewer.team())


class OneSubmission(Endpoint):
    @operation("Read a submission", reply=SubmissionDetails, submit_token=True)
    def get(self, id: int) -> object:
        viewer, submission = self.caller.view_submission(id)
        return history.show(viewer, [submission])[0]

    @operation("Pick or annotate a submission", body=SubmissionChange, reply=SubmissionDetails)
    def patch(self, id: int) -> object:
        viewer, _ = self.caller.view_submission(id)
        changes = self.body
        with transaction.atomic():
            if "final" in changes:
                picks.set_pick(viewer, id, changes.pop("final"))
            if changes:
                history.annotate(viewer, id, **changes)
        return history.show_one(viewer, id)


class Download(Endpoint):
    @operation("Download a submission", reply=FILE, other_replies={(206, "*/*"): FILE}, submit_token=True)
    def get(self, id: int) -> object:
        _, submission = self.caller.view_submission(id)
        return send_stored(self.request, submission, submission.file_name)


urlpatterns = [
    path("competitions/<slug:slug>/submissions/", Submissions.as_view()),
    path("competitions/<slug:slug>/trials/", Trials.as_view()),
    path("competitions/<slug:slug>/quota/", OwnQuota.as_view()),
    path("submissions/<int:id>/", OneSubmission.as_view()),
    path("submissions/<int:id>/download/", Download.as_view()),
]
