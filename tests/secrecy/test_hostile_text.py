"""Hostile text where the walk through all routes does not carry it: mail, and names that no browser would send."""

import pytest
from django.core import mail

from community import announcements
from notifications.mail import send_due
from submissions import tickets
from tests.builders import upload
from tests.secrecy.doors import doors
from tests.secrecy.inspection import Markup, formulas, hazards
from tests.secrecy.knocking import knock
from tests.secrecy.sandbox import empty_site
from tests.secrecy.scene import HOSTILE, HOSTILE_MARKDOWN, Scene, guesses

pytestmark = pytest.mark.django_db

FILE_NAMES = ["../../a.csv", "a\r\nX-Evil: 1", "a\n", 'a"; filename="b.html', "a\\", "\u202egpj.exe", "\t=1+1", "."]


@pytest.fixture
def scene():
    with empty_site() as clock:
        yield Scene(clock)


def test_the_inspection_finds_hostile_text_that_was_not_escaped():
    assert Markup(f'<a title="{HOSTILE}">').faults
    assert len(Markup(HOSTILE_MARKDOWN).faults) > 3
    assert formulas(f"-1.5,{HOSTILE}\n") == [HOSTILE]


def test_mail_is_plain_text_to_one_person_with_links_to_this_site(scene, client):
    announcements.announce(scene.host, "News\r\nBcc: evil@example.org\u2028X-Evil: 1")
    client.post("/accounts/password/reset/", {"email": "rival@example.org"}, headers={"Host": "evil.example"})
    send_due()
    assert any("Bcc" in sent.subject for sent in mail.outbox)
    assert any("http://testserver/accounts/password/reset/key/" in sent.body for sent in mail.outbox)
    for sent in mail.outbox:
        message = sent.message()
        assert message.get_content_type() == "text/plain"
        assert len(sent.recipients()) == 1
        assert not {"Bcc", "X-Evil"} & set(message.keys())
        assert "evil.example" not in sent.body


def test_file_names_from_a_script_stay_names(scene):
    showing = ("download_submission", "kaggle:DownloadSubmission", "submission_history", "./exports/<name>/")
    for name in FILE_NAMES:
        scene.later()
        ticket = tickets.issue(scene.competitor, name, len(guesses(0)))
        tickets.keep_file(tickets.open_for_upload(ticket), upload(guesses(0)))
        scene.things["submission_id"] = tickets.submit(scene.competitor, ticket, name).pk
        for door in (door for door in doors() if door.route.name in showing and "private" not in door.given):
            reply = knock(scene, "competitor" if door.route.is_page else "judge", door)
            assert reply.status in (200, 302), (name, str(reply))
            assert not list(hazards(reply)), (name, str(reply))
