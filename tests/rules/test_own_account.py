"""Renaming and deleting an account, profiles, reminders and the outbox."""

from datetime import timedelta

import pytest
import time_machine
from allauth.account.models import EmailAddress
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from accounts.models import User
from accounts.refusals import Refusal
from accounts.users import update_account
from competitions import editing, events, joining, lifecycle
from competitions.reminders import remind_of_deadlines
from competitions.viewer import view
from leaderboard.boards import open_board
from leaderboard.profiles import profile
from leaderboard.reranking import rulings_since_reveal
from leaderboard.reveal import reveal
from notifications import mail
from notifications.inbox import notify
from notifications.models import Mail
from submissions import departures, merges, rulings
from submissions.account_deletion import delete_account
from tests.builders import join, make_competition, make_user, submit
from tests.rules.steps import board
from tests.services import free_port

pytestmark = pytest.mark.django_db


def finish(host):
    lifecycle.close(host)
    reveal(host)


def test_deleting_accounts_keeps_every_rank_and_drops_the_names():
    host = make_competition()
    solo, captain, mate, other = join(host, "solo", "My real name"), *(join(host, n) for n in ("cap", "mate", "other"))
    merges.accept_link(mate, captain.team().invite_code)
    for score, team in enumerate((solo, captain, other), 1):
        submit(team, score, score)
    finish(host)
    rulings.disqualify(host, solo.team_id, "By mistake.")
    rulings.reinstate(host, solo.team_id, "Sorry.")
    assert open_board(host, "private")[:][0].team == "My real name"
    for viewer in (solo, captain):
        delete_account(viewer.user, viewer.user.username)
    host.competition.refresh_from_db()
    assert rulings_since_reveal(host.competition)[0].text == "“Deleted account” was reinstated: Sorry."
    rows = open_board(host, "private")[:]
    assert [(row.team, row.score) for row in rows] == [("Deleted account", 1), ("Deleted account 2", 2), ("other", 3)]
    assert mate.team().captain == mate.user
    assert not User.objects.filter(username__in=["solo", "cap"]).exists()


def test_the_last_admin_and_the_last_organizer_cannot_go():
    for user, code in ((make_user(admin=True), "last_admin"), (make_competition().user, "last_organizer")):
        with pytest.raises(Refusal) as refusal:
            delete_account(user, user.username)
        assert refusal.value.code == code


def test_an_event_whose_owner_is_gone_stays_hidden_from_visitors():
    owner = make_user("owner", organizer=True)
    event = events.create_event(owner, title="Secret")
    delete_account(owner, "owner")
    with pytest.raises(Refusal, match="nothing here"):
        events.view_event(AnonymousUser(), event.slug)


def test_taking_a_name_from_a_roster_opens_nothing():
    user, host = make_user("early"), make_competition(access="roster")
    joining.set_roster(host, "listed")
    with pytest.raises(Refusal, match="taken"):
        update_account(user, username=host.user.username.upper())
    assert user.username == "early"
    update_account(user, username="listed")
    with pytest.raises(Refusal, match="nothing here"):
        view(user, host.competition.slug)


def test_a_profile_shows_final_ranks_of_competitions_that_the_reader_may_see():
    hosts = [make_competition(title=title, access=access) for title, access in (("Open", "open"), ("Shut", "code"))]
    user = make_user("winner")
    for host in hosts:
        viewer = view(user, host.competition.slug, [host.competition.join_code])
        joining.join(viewer, accept_rules=True)
        submit(viewer, 9, 0)
        for score in range(1, 5):
            submit(join(host), score, score)
    assert [(it.title, it.rank) for it in profile(AnonymousUser(), "winner").results] == [("Open", None)]
    for host in hosts:
        finish(host)
    shown = profile(make_user(), "WINNER")
    assert [(it.title, it.rank, it.teams, it.medal) for it in shown.results] == [("Open", 1, 5, "silver")]
    assert (shown.silver, profile(user, "winner").silver) == (1, 2)
    with pytest.raises(Refusal):
        profile(AnonymousUser(), hosts[1].competition.memberships.last().user.username)


def test_competitors_are_reminded_once_of_each_deadline():
    host = make_competition()
    user, close = join(host).user, host.competition.ends_at

    def reminders_at(moment):
        with time_machine.travel(moment):
            remind_of_deadlines()
        return user.notifications.filter(text__contains="final picks").count()

    assert [reminders_at(close - timedelta(hours=hours)) for hours in (25, 23, 22)] == [0, 1, 1]
    editing.update_settings(host, ends_at=close + timedelta(days=2))
    assert [reminders_at(close + timedelta(hours=hours)) for hours in (0, 30)] == [1, 2]


def test_mail_goes_to_verified_addresses_that_want_it_and_outlasts_an_outage(settings, mailoutbox):
    settings.MAIL_ENABLED, settings.PODIUM_URL = True, "https://contest.example.org"
    users = {name: make_user(name) for name in ("wanted", "unverified", "quiet")}
    for name, user in users.items():
        EmailAddress.objects.create(user=user, email=f"{name}@example.org", primary=True, verified=name != "unverified")
    update_account(users["quiet"], wants_mail=False)
    notify([user.pk for user in users.values()], "Hello\r\nBcc: other@example.org", "/page/")

    working, settings.EMAIL_BACKEND = settings.EMAIL_BACKEND, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    mail.send_due()
    assert Mail.objects.get().attempts == 1
    settings.EMAIL_BACKEND = working
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        mail.send_due()
    [sent] = mailoutbox
    assert (sent.recipients(), sent.subject) == (["wanted@example.org"], "[Podium] Hello Bcc: other@example.org")
    assert "https://contest.example.org/page/" in sent.body
    assert not Mail.objects.exists()


@pytest.mark.parametrize("name", ["@ann", "..", "ann\n"])
def test_a_name_that_could_pass_for_something_else_is_refused(name, client):
    with pytest.raises(Refusal, match="start with a letter"):
        make_user(name)
    client.post("/accounts/signup/", {"username": name, "password1": "correct horse battery"})
    assert not User.objects.filter(username=name).exists()


def test_a_team_that_someone_was_taken_out_of_loses_their_name_too(host):
    alice = join(host, "alice")
    submit(alice)
    departures.expel(host, "alice", "Two accounts")
    delete_account(alice.user, "alice")
    assert board(host) == [("Deleted account", 1)]
