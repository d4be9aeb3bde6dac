"""The adapter's upload tickets, download links and errors, without the clients."""

from datetime import timedelta

import pytest
import time_machine
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from accounts.models import Token
from competitions import data_files, joining, lifecycle
from leaderboard import reveal
from submissions import tickets
from submissions.models import Kind, Submission
from tests.api.calls import Api
from tests.builders import join, make_competition, predictions, submit, upload, viewer_for

pytestmark = pytest.mark.django_db

FILE = predictions(1, 2).encode()


class Kaggler:
    def __init__(self, viewer):
        self.slug, self.client = viewer.competition.slug, Api(viewer, "submit").client

    def call(self, method, **arguments):
        path = f"/api/v1/competitions.CompetitionApiService/{method}"
        return self.client.post(path, {"competitionName": self.slug, **arguments}, content_type="application/json")

    def refusal(self, method, **arguments):
        reply = self.call(method, **arguments)
        assert (reply.status_code, reply.json()["code"]) == (400, 400)
        return reply.json()["message"]

    def start(self):
        return self.call("StartSubmissionUpload", fileName="my model.csv", contentLength=len(FILE)).json()

    def upload(self):
        ticket = self.start()
        assert put(ticket) == 201
        return ticket["token"]


def put(ticket, content=FILE):
    return Client(enforce_csrf_checks=True).put(ticket["createUrl"], content).status_code


def later(**delta):
    return time_machine.travel(timezone.now() + timedelta(**delta))


def waiting_files():
    return default_storage.listdir(tickets.WAITING_ROOM)[1]


@pytest.fixture
def host():
    return make_competition()


def test_a_ticket_takes_one_file_of_its_size_and_makes_one_submission(host):
    ada = Kaggler(join(host))
    ticket = ada.start()
    assert "No file has arrived" in ada.refusal("CreateSubmission", blobFileTokens=ticket["token"])
    assert put({"createUrl": ticket["createUrl"].replace("/uploads/", "/uploads/x")}) == 403
    assert [put(ticket, FILE + b"\n"), put(ticket), put(ticket)] == [400, 201, 409]
    reference = ada.call("CreateSubmission", blobFileTokens=ticket["token"], submissionDescription="Hi").json()["ref"]
    assert "submitted already" in ada.refusal("CreateSubmission", blobFileTokens=ticket["token"])
    assert put(ticket) == 409
    submission = Submission.objects.get()
    assert (submission.pk, submission.file_name, submission.description) == (reference, "my model.csv", "Hi")
    link = ada.call("DownloadSubmission", submissionId=reference)["Location"]
    assert (link.rpartition("/")[2], Client().get(link).getvalue()) == ("my_model.csv", FILE)


def test_a_ticket_serves_one_user_and_one_competition(host):
    viewer, other = join(host), make_competition()
    ada = Kaggler(viewer)
    joining.join(viewer_for(other, viewer.user), accept_rules=True)
    token = ada.upload()
    assert "not yours" in Kaggler(join(host)).refusal("CreateSubmission", blobFileTokens=token)
    assert "not yours" in ada.refusal("CreateSubmission", blobFileTokens=token, competitionName=other.competition.slug)
    assert "sandbox" in ada.refusal("CreateSubmission", blobFileTokens=token, sandbox=True)
    assert ada.call("CreateSubmission", blobFileTokens=token).status_code == 200


def test_tickets_expire_and_abandoned_files_go(host):
    ada = Kaggler(join(host))
    unused, token = ada.start(), ada.upload()
    with later(seconds=tickets.SECONDS_TO_START + 5):
        assert put(unused) == 403
    with later(seconds=tickets.SECONDS_TO_SUBMIT + 5):
        assert "expired" in ada.refusal("CreateSubmission", blobFileTokens=token)
        bo = Kaggler(join(host))
        newest = [bo.upload() for _ in range(tickets.MAX_WAITING_EACH + 2)][-1]
        assert len(waiting_files()) == tickets.MAX_WAITING_EACH
        assert bo.call("CreateSubmission", blobFileTokens=newest).status_code == 200
        assert len(waiting_files()) == tickets.MAX_WAITING_EACH - 1


def test_the_rules_hold_at_the_first_step_and_again_at_the_last(settings):
    host = make_competition(daily_limit=1)
    ada = Kaggler(join(host))
    assert ada.refusal("StartSubmissionUpload", fileName="x.csv") == "The file is empty."
    assert "may hold up to" in ada.refusal("StartSubmissionUpload", contentLength=settings.MAX_SUBMISSION_BYTES + 1)
    first, second, third = ada.upload(), ada.upload(), ada.upload()
    ada.call("CreateSubmission", blobFileTokens=first)
    assert "daily limit" in ada.refusal("CreateSubmission", blobFileTokens=second)
    assert "daily limit" in ada.refusal("StartSubmissionUpload", contentLength=9)
    lifecycle.close(host)
    late = ada.call("CreateSubmission", blobFileTokens=third).json()
    assert "after the close" in late["message"]
    assert Submission.objects.get(pk=late["ref"]).kind == Kind.LATE


def test_a_download_link_resumes_and_dies_with_time_token_or_file(host):
    ada = Kaggler(join(host))

    def link():
        return ada.call("DownloadDataFile", fileName="train.csv")["Location"]

    data_files.add_file(host, upload("id,x\n9,1\n", "train.csv"))
    first = link()
    assert Client().get(first, headers={"Range": "bytes=5-"}).getvalue() == b"9,1\n"
    assert Client().get(first.replace("/files/", "/files/x")).status_code == 403
    with later(hours=1, seconds=5):
        assert Client().get(first).status_code == 403
    data_files.add_file(host, upload("id,x\n9,2\n", "train.csv"))
    second = link()
    assert [Client().get(it).status_code for it in (first, second)] == [403, 200]
    Token.objects.all().delete()
    assert Client().get(second).status_code == 403
    assert "revoked" in ada.refusal("ListDataFiles")


def test_private_scores_and_their_order_wait_for_the_reveal(host):
    viewer = join(host)
    ada, sent = Kaggler(viewer), [submit(viewer, 0.123456789, 1).pk, submit(viewer, 2, 9).pk]

    def by_private_score():
        listed = ada.call("ListSubmissions", sortBy="SUBMISSION_SORT_BY_PRIVATE_SCORE").json()["submissions"]
        return [(it["ref"], it.get("privateScore")) for it in listed]

    def board():
        return [row["score"] for row in ada.call("GetLeaderboard").json()["submissions"]]

    lifecycle.close(host)
    assert (by_private_score(), board()) == ([(sent[1], None), (sent[0], None)], ["0.12346"])
    assert "nothing here" in Kaggler(host).refusal("GetSubmission", ref=sent[0])
    reveal.reveal(host)
    assert (by_private_score(), board()) == ([(sent[0], "1.00000"), (sent[1], "9.00000")], ["1.00000"])


def test_paging_by_token_and_by_number(host):
    for score in (1, 2, 3):
        submit(viewer := join(host, f"team{score}"), score, score)
    ada = Kaggler(viewer)
    first = ada.call("GetLeaderboard", pageSize=2, page=-1, pageToken="").json()
    rest = ada.call("GetLeaderboard", pageSize=2, pageToken=first["nextPageToken"]).json()
    assert [row["teamName"] for row in first["submissions"] + rest["submissions"]] == ["team1", "team2", "team3"]
    assert rest == ada.call("GetLeaderboard", pageSize=2, page=2).json()
    assert "nextPageToken" not in rest
    for wrong in ({"pageToken": "x"}, {"pageSize": -1}, {"competitionName": "a\0"}, {"ref": 10**30}):
        assert ada.refusal("GetLeaderboard", **wrong).startswith(next(iter(wrong)))


def test_unknown_methods_and_tokens_never_get_401():
    stranger = Client(headers={"Authorization": "Bearer unknown"})

    def post(path, body):
        return stranger.post(f"/api/v1/{path}", body, content_type="application/json")

    unknown = post("users.AccountService/GenerateAccessToken", {})
    assert (unknown.status_code, unknown.json()["code"]) == (404, 404)
    assert post("security.OAuthService/IntrospectToken", {"token": "unknown"}).json() == {"active": False}
    assert post("api.v1.DiagnosticsService/Hello", {}).status_code == 400
    assert post("security.OAuthService/IntrospectToken", "{").status_code == 400
