import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from competitions import joining, teams
from competitions.models import Team
from submissions import departures, grading, merges, picks, quota, rulings
from submissions.merge_terms import Effect
from tests.builders import join, make_competition, make_user, submit
from tests.rules.steps import DAY, HOUR, actions, again, board, merge, refused, shown, stored_files

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


def test_the_database_holds_one_team_per_person(host):
    ann, bob = join(host), join(host)
    with pytest.raises(IntegrityError), transaction.atomic():
        host.competition.memberships.create(user=ann.user, team_id=bob.team_id)


@pytest.mark.parametrize("twin", ["ÉQUIPE ONE", "e\u0301quipe  one", "Équipe \u200b one", "\u202eÉquipe one"])
def test_a_name_that_looks_taken_is_taken(host, twin):
    join(host, team_name="Équipe one")
    with refused("name_taken"):
        join(host, team_name=twin)


def test_a_merge_carries_history_picks_quota_and_grants_as_announced(host):
    ann, bob = join(host, "ann"), join(host, "bob")
    entries = [submit(ann, 4, 1), submit(ann, 2, 7), submit(bob, 1, 6)]
    for viewer, entry in zip((ann, ann, bob), entries, strict=True):
        picks.set_pick(viewer, entry.pk, True)
    rulings.grant_submissions(host, bob.team_id, 1)
    invitation = merges.invite(ann, "bob")
    effect = merges.effects_of_invitations(host.competition, [invitation])[invitation]
    assert effect == merges.effect_of_inviting(ann, "bob") == Effect("ann", "bob", 2, 3, 5, 3, 2, 1, "")
    merged = merges.accept_invitation(bob, invitation.pk)
    assert quota.quota_of(host.competition, merged).left == 3
    assert [shown(bob, entry).final for entry in entries] == [False, True, True]
    assert (board(host), board(host, "private")) == ([("ann", 1)], [("ann", 6)])
    assert actions(host)[1] == "merge"


def test_each_open_invitation_shows_its_own_merge(host):
    ann, bob, cy, dee = (join(host, name) for name in ("ann", "bob", "cy", "dee"))
    for viewer in (ann, bob, bob, *[cy] * 5):
        submit(viewer)
    picks.set_pick(bob, submit(bob).pk, True)
    for captain, invitee in ((ann, "bob"), (dee, "ann"), (ann, make_user("newcomer").username)):
        merges.invite(captain, invitee)
    cy.team().invitations.create(invitee=ann.user)  # As if sent before these submissions.
    effects = merges.effects_of_invitations(host.competition, merges.invitations_for(ann))
    assert list(effects.values())[:3] == [
        Effect("ann", "bob", 2, 4, 5, 1, 1, 0, ""),
        Effect("dee", "ann", 2, 1, 5, 4, 0, 0, ""),
        Effect("ann", "", 2, 1, 5, 4, 0, 0, ""),
    ]
    assert "Together you have made 6" in list(effects.values())[3].obstacle


def test_a_pending_upload_follows_its_team_into_a_merge(host):
    ann, bob = join(host, "ann"), join(host)
    entry = submit(bob, 3, grade=False)
    merge(ann, bob)
    grading.grade(entry.pk)
    assert board(host) == [("ann", 3)]


def test_teams_merge_only_within_what_one_team_could_have_sent(clock):
    host = make_competition(daily_limit=1)
    ann, bob = join(host), join(host, "bob")
    invitation = merges.invite(ann, "bob")
    submit(ann)
    submit(bob)
    with refused("too_many_submissions", "made 2 submissions, and one team could have made only 1"):
        merges.accept_invitation(bob, invitation.pk)
    with refused("too_many_submissions"):
        merges.accept_link(bob, ann.team().invite_code)
    clock.shift(DAY / 2)
    assert merges.accept_invitation(bob, invitation.pk).memberships.count() == 2


def test_size_cap_deadline_and_standing_hold_at_acceptance(clock):
    host = make_competition(max_team_size=2, merger_deadline=timezone.now() + HOUR)
    ann, bob, eve = join(host), join(host, "bob"), join(host, "eve")
    for_bob, for_eve = merges.invite(ann, "bob"), merges.invite(ann, "eve")
    with refused("not_found"):
        merges.accept_invitation(eve, for_bob.pk)
    rulings.disqualify(host, eve.team_id, "Spam")
    with refused("disqualified"):
        merges.accept_invitation(eve, for_eve.pk)
    rulings.reinstate(host, eve.team_id, "Sorry")
    merges.accept_invitation(bob, for_bob.pk)
    with refused("team_full"):
        merges.accept_invitation(eve, for_eve.pk)
    dan = join(host)
    clock.shift(HOUR)
    with refused("mergers_closed"):
        merges.accept_link(dan, eve.team().invite_code)


def test_only_captains_merge_teams(host):
    ann, bob, eve = join(host, "ann"), join(host, "bob"), join(host, "eve")
    merge(ann, bob)
    with refused("forbidden"):
        merges.invite(bob, "eve")
    with refused("invalid", "invite its captain, ann"):
        merges.invite(eve, "bob")
    with refused("has_teammates"):
        merges.accept_link(ann, eve.team().invite_code)
    teams.update_team(ann, captain="bob")
    assert merge(eve, bob).memberships.count() == 3


def test_an_invitation_is_no_way_into_an_invite_only_competition():
    ann = join(make_competition(access="code"))
    with refused("invalid", "has to join"):
        merges.invite(ann, make_user().username)


def test_the_looking_list_holds_teams_with_a_free_seat():
    host = make_competition(max_team_size=2)
    ann, bob = join(host, "ann"), join(host)
    teams.update_team(ann, looking=True, pitch="Trees")
    assert [(team.name, team.pitch) for team in teams.teams_looking(bob)] == [("ann", "Trees")]
    merge(ann, bob)
    assert not teams.teams_looking(bob)


def test_members_come_and_go_until_the_team_has_submitted(host):
    ann, bob, eve = join(host, "ann", "Owls"), join(host, "bob"), join(host, "eve")
    merge(ann, bob)
    merge(ann, eve)
    link = ann.team().invite_code
    submit(ann, text="refused")
    departures.remove_teammate(ann, "eve")
    with refused("not_found"):
        merges.accept_link(eve, link)
    departures.leave(ann)
    assert [(it.team().name, it.team().captain.username) for it in (ann, bob)] == [("ann", "ann"), ("Owls", "bob")]
    merge(bob, eve)
    submit(eve, grade=False)
    with refused("team_has_submitted"):
        departures.leave(eve)
    with refused("team_has_submitted"):
        departures.remove_teammate(bob, "eve")


def test_leaving_alone_leaves_nothing_behind(host, django_capture_on_commit_callbacks):
    ann, files = join(host), stored_files(host)
    submit(ann, text="refused")
    with django_capture_on_commit_callbacks(execute=True):
        departures.leave(ann)
    assert (Team.objects.count(), stored_files(host)) == (0, files)
    assert joining.join(ann, accept_rules=True)


def test_an_expelled_person_cannot_return_and_their_submissions_stay(host):
    ann, bob = join(host, "ann"), join(host, "bob")
    merge(ann, bob)
    submit(ann, 2)
    with refused("forbidden"):
        departures.expel(bob, "ann", "Mutiny")
    departures.expel(host, "ann", "Not enrolled")
    assert (board(host), bob.team().captain) == ([("ann", 2)], bob.user)
    with refused("not_joined"):
        submit(ann)
    with refused("not_admitted"):
        joining.join(again(ann), accept_rules=True)
