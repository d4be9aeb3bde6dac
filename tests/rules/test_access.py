import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from competitions import audit, data_files, editing, join_codes, joining, lifecycle, solutions, staff
from competitions.viewer import view, visible_competitions
from leaderboard.boards import open_board
from submissions import dashboard, searching, visibility
from tests.builders import join, make_competition, make_user, submit, viewer_for
from tests.rules.steps import DAY, HOUR, actions, again, appoint, finish, inbox, refused

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


def enter(viewer, **options):
    return joining.join(viewer, accept_rules=True, **options)


def test_a_new_competition_needs_its_code():
    now = timezone.now()
    host = editing.create_competition(
        make_user(organizer=True), title="A", metric="mae", starts_at=now, ends_at=now + DAY
    )
    assert host.competition.access == "code"
    with refused("forbidden"):
        make_competition(organizer=make_user())


@pytest.mark.parametrize("access", ["code", "approval", "roster", "domain"])
def test_outsiders_see_nothing_until_they_hold_the_code(access, settings):
    settings.MAIL_ENABLED = True
    competition = make_competition(access=access).competition
    for person in (AnonymousUser(), make_user(), make_user(admin=True)):
        assert not visible_competitions(person)
        with refused("not_found"):
            view(person, competition.slug, ["WRONG"])
        assert view(person, competition.slug, [competition.join_code]).has_code


def test_a_draft_is_hidden_even_from_the_holder_of_its_code():
    with refused("not_found"):
        viewer_for(make_competition(launch=False), make_user())


def test_a_replaced_code_opens_nothing_and_members_stay():
    host = make_competition(access="code")
    ann, old = join(host), host.competition.join_code
    assert join_codes.redeem(ann.person, f" {old[:5].lower()}-{old[5:]}", "") == host.competition
    joining.renew_join_code(host)
    assert again(ann).team_id
    for _ in range(10):
        with refused("not_found"):
            join_codes.redeem(ann.person, old, "")
    with refused("throttled"):
        join_codes.redeem(ann.person, host.competition.join_code, "")


def test_joining_needs_the_rules_accepted_and_happens_once(host):
    ann = viewer_for(host, make_user("ann"))
    with refused("rules_not_accepted"):
        joining.join(ann, accept_rules=False)
    assert enter(ann).name == "ann"
    with refused("already_joined"):
        enter(ann)


def test_approval():
    host = make_competition(access="approval")
    ann = viewer_for(host, make_user("ann"))
    assert enter(ann, team_name="Owls") is None
    assert "ann asks to join" in inbox(host)
    with refused("awaiting_approval"):
        enter(again(ann))
    with refused("not_joined"):
        data_files.files_for(again(ann))
    joining.decide_request(host, "ann", approve=False)
    with refused("not_admitted"):
        enter(ann)
    joining.decide_request(host, "ann", approve=True)
    assert again(ann).team().name == "Owls"


def test_a_waiting_request_is_no_obstacle_once_approval_is_dropped():
    host = make_competition(access="approval")
    ann = join(host, "ann")
    editing.update_settings(host, access="open")
    assert enter(ann).name == "ann"
    assert not host.competition.admissions.exists()


def test_roster(clock):
    host, ann = make_competition(access="roster"), make_user("Ann")
    joining.set_roster(host, '\ufeff"ANN"; bob\n')
    assert enter(view(ann, host.competition.slug))
    with refused("not_admitted", "roster"):
        join(host, "eve")
    clock.shift(1)
    bob = make_user("bob")
    with refused("not_found"):
        view(bob, host.competition.slug)
    assert enter(viewer_for(host, bob))


def test_domains_count_only_verified_addresses(settings):
    with refused("invalid", "no mail server"):
        make_competition(access="domain")
    settings.MAIL_ENABLED = True
    host, ann = make_competition(), make_user()
    joining.set_roster(host, "Example.org")
    editing.update_settings(host, access="domain")
    EmailAddress.objects.create(user=ann, email="ann@notexample.org", verified=True)
    address = EmailAddress.objects.create(user=ann, email="ann@example.org")
    with refused("not_admitted"):
        enter(viewer_for(host, ann))
    address.set_verified()
    assert enter(view(ann, host.competition.slug))


def test_entry_ends_at_its_deadline_or_the_close(clock):
    strict, plain = make_competition(entry_deadline=timezone.now() + HOUR), make_competition()
    clock.shift(HOUR)
    lifecycle.close(plain)
    for host in (strict, plain):
        with refused("entry_closed"):
            join(host)


def test_data_is_for_members_once_open_and_for_staff_always(clock):
    host = make_competition(starts_at=timezone.now() + HOUR)
    ann = join(host)
    assert data_files.files_for(appoint(host)).count() == 1
    with refused("not_open"):
        data_files.files_for(ann)
    clock.shift(HOUR)
    assert data_files.files_for(ann).count() == 1
    with refused("not_joined"):
        data_files.files_for(viewer_for(host, make_user()))
    with refused("not_signed_in"):
        data_files.files_for(viewer_for(host, AnonymousUser()))


def test_a_submission_is_for_its_team_and_the_staff_even_after_the_reveal(host):
    ann, bob, judge = join(host), join(host), appoint(host)
    entry = submit(ann)
    finish(host)
    for insider in (ann, judge, host):
        assert visibility.view_submission(insider.person, entry.pk)[1] == entry
    for outsider in (bob.person, make_user(), AnonymousUser()):
        with refused("not_found"):
            visibility.view_submission(outsider, entry.pk)


def test_the_solution_is_for_organizers_and_logged(host):
    for other in (appoint(host), join(host)):
        with refused("forbidden"):
            solutions.first_rows(other)
        with refused("forbidden"), solutions.solution_csv(other):
            pass
    assert solutions.first_rows(host)["rows"][0] == ["1", "0", "Public"]
    assert actions(host)[0] == "solution_seen"


def test_the_desk_is_for_staff(host):
    ann, judge = join(host), appoint(host)
    for read in (audit.audit_log, dashboard.dashboard, searching.all_teams):
        assert read(judge)
        with refused("forbidden"):
            read(ann)
    with refused("forbidden"):
        editing.update_settings(judge, title="Mine")


def test_staff_do_not_compete_and_competitors_do_not_judge(host):
    with refused("staff_cannot_compete"):
        enter(appoint(host))
    with refused("staff_cannot_compete"):
        submit(host)
    with refused("competes"):
        appoint(host, user=join(host).user)
    with refused("last_organizer"):
        staff.remove_staff(host, host.user.username)


def test_a_former_judge_competes_only_if_they_saw_no_private_score(host):
    innocent, curious = appoint(host), appoint(host)
    open_board(curious, "private", preview=True)
    for judge in (innocent, curious):
        staff.remove_staff(host, judge.user.username)
    assert enter(again(innocent))
    with refused("staff_cannot_compete", "has seen"):
        enter(again(curious))
