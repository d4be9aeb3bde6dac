import pytest
from django.core.files.storage import default_storage

from community import awards, handing_in, marking, moderation, rubric, writeups
from community.handing_in import save_writeup
from community.models import Award, Writeup
from competitions.editing import erase
from competitions.storage import keys_of
from submissions import departures, merges, rulings
from tests.builders import join, make_competition, make_user, submit, upload, viewer_for
from tests.community.scenes import Pages, appoint, finish, merge, passer_by, refused


def listed(viewer):
    return [entry.writeup.team.name for entry in writeups.listing(viewer)]


def test_a_writeup_is_private_until_the_reveal_and_its_attachment_never_public(host, ada, bob):
    writeup = save_writeup(ada, body="Our secret", file=upload("rows", "データ.csv"))
    page, file = f"writeups/{ada.team_id}/", f"writeups/attachments/{writeup.attachment.pk}/"
    readers = [ada, appoint(host), bob, viewer_for(host, make_user()), passer_by(host)]
    browsers = [Pages(viewer) for viewer in readers]
    assert [pages.get(page).status_code for pages in browsers] == [200, 200, 404, 404, 404]
    assert [pages.get(file).status_code for pages in browsers] == [200, 200, 404, 404, 404]
    assert [listed(viewer) for viewer in readers] == [["ada"], ["ada"], [], [], []]
    assert [writeups.teams_with_writeups(viewer) for viewer in readers[:3]] == [set(), {ada.team_id}, set()]
    finish(host, *readers)
    assert all("Our secret" in pages.read(page) for pages in browsers)
    assert [pages.get(file).status_code for pages in browsers] == [200, 200, 200, 403, 302]
    assert browsers[2].get(file).getvalue() == b"rows"
    assert all(writeups.teams_with_writeups(viewer) == {ada.team_id} for viewer in readers)
    assert Pages(make_competition()).get(file).status_code == 404


def test_the_list_follows_the_private_board_only_once_that_is_public(host, ada, bob):
    submit(ada, public=1, private=9)
    submit(bob, public=9, private=1)
    for viewer in (ada, bob, join(host, "absent")):
        save_writeup(viewer, body="text")
    assert [(entry.writeup.team.name, entry.rank) for entry in writeups.listing(host)] == [
        ("absent", None),
        ("ada", None),
        ("bob", None),
    ]
    finish(host)
    assert listed(passer_by(host)) == ["bob", "ada", "absent"]


def test_hidden_and_disqualified_teams_writeups_leave_the_public_list(host, ada, bob):
    for viewer in (ada, bob):
        save_writeup(viewer, body="text")
    finish(host, ada)
    moderation.hide_writeup(host, ada.team_id, "Quotes the data")
    rulings.disqualify(host, bob.team_id, "Two accounts")
    assert (listed(passer_by(host)), listed(ada), listed(host)) == ([], ["ada"], ["ada", "bob"])
    with refused("judged"):
        handing_in.withdraw_writeup(ada)
    moderation.restore_writeup(host, ada.team_id)
    assert listed(passer_by(host)) == ["ada"]


def test_the_boards_version_tells_of_a_writeup_only_after_the_reveal(host, ada):
    def versions():
        host.competition.refresh_from_db()
        return host.competition.public_version, host.competition.private_version

    before = versions()
    save_writeup(ada, body="text")
    awards.give_award(host, ada.team_id, "Best")
    assert versions() == before
    finish(host)
    revealed = versions()
    handing_in.withdraw_writeup(ada)
    assert versions()[1] > revealed[1]


def test_links_are_web_addresses_as_people_type_them(ada):
    typed = [" example.org/code ", "", "http://example.org/a?b=1", "example.org/code"]
    assert save_writeup(ada, links=typed).links == ["https://example.org/code", "http://example.org/a?b=1"]
    for links in (["javascript:alert(1)"], ["ftp://example.org"], ["my code"], [f"a.org/{n}" for n in range(11)], []):
        with refused("invalid"):
            save_writeup(ada, links=links)
    assert len(writeups.own_writeup(ada).links) == 2


def test_replaced_and_refused_attachments_leave_no_file(host, ada, django_capture_on_commit_callbacks):
    others = set(keys_of(host.competition))
    with django_capture_on_commit_callbacks(execute=True):
        save_writeup(ada, file=upload("one"))
        kept = save_writeup(ada, file=upload("two")).attachment.key
        with refused("too_large"):
            save_writeup(ada, file=upload(bytes(handing_in.MAX_ATTACHMENT_BYTES + 1)))
        with refused("invalid"):
            save_writeup(ada, links=["no link"], file=upload("three"))
        assert save_writeup(ada, body="Text alone").attachment.key == kept
    assert set(keys_of(host.competition)) - others == {kept}
    with django_capture_on_commit_callbacks(execute=True):
        assert not hasattr(save_writeup(ada, drop_file=True), "attachment")
    assert not default_storage.exists(kept)


def test_a_teammate_cannot_overwrite_what_they_have_not_seen(ada, bob):
    merge(ada, bob)
    first = save_writeup(ada, body="Ada's", version="")
    with refused("changed_meanwhile"):
        save_writeup(bob, body="Bob's", version="")
    save_writeup(bob, body="Both", version=first.version)
    with refused("changed_meanwhile"):
        save_writeup(ada, body="Ada's again", version=first.version)
    assert writeups.own_writeup(ada).body == "Both"


@pytest.mark.parametrize("by_link", [False, True])
def test_a_merge_carries_the_writeup_its_marks_and_awards_over(host, ada, bob, by_link):
    save_writeup(bob, body="Bob's", file=upload("rows"))
    clarity = rubric.add_criterion(host, "Clarity", 5)
    marking.give_marks(host, bob.team_id, {clarity.pk: 4})
    awards.give_award(host, bob.team_id, "Early bird")
    merges.accept_link(bob, ada.team().invite_code) if by_link else merge(ada, bob)
    carried = writeups.own_writeup(ada)
    assert (carried.body, carried.attachment.size) == ("Bob's", 4)
    assert [(tally.team, tally.mean) for tally in marking.tallies(host)] == [("ada", 4)]
    assert [award.team.name for award in awards.awards_for(host)] == ["ada"]


def test_merges_keep_every_writeup_and_the_team_chooses(host, ada, bob):
    eve, rival = join(host, "eve"), join(host)
    files = [save_writeup(it, body=f"By {it.user}", file=upload("rows")).attachment for it in (ada, bob, eve)]
    merge(bob, eve)
    merge(ada, bob)
    assert writeups.writeup_of(host, ada.team_id).body == "By ada"
    bobs, eves = writeups.spare_writeups(eve)
    assert all(f"By {name}" in Pages(eve).read("writeups/own/") for name in ("ada", "bob", "eve"))
    finish(host, rival)
    assert writeups.attachment_for(ada, files[1].pk) == files[1]
    for call, key in [(writeups.attachment_for, files[1].pk), (handing_in.discard_spare, bobs.pk)]:
        with refused("not_found"):
            call(rival, key)
    handing_in.hand_in_spare(eve, eves.pk)
    handing_in.discard_spare(eve, bobs.pk)
    assert writeups.writeup_of(rival, ada.team_id).body == "By eve"
    assert [spare.body for spare in writeups.spare_writeups(ada)] == ["By ada"]


def test_a_writeup_stays_with_its_team_and_goes_with_it(host, ada, bob):
    merge(ada, bob)
    save_writeup(ada, body="Ours")
    awards.give_award(host, ada.team_id, "Best")
    departures.leave(ada)
    assert (writeups.own_writeup(ada), writeups.own_writeup(bob).body) == (None, "Ours")
    departures.leave(bob)
    assert not Writeup.objects.exists() and not Award.objects.exists()
    save_writeup(ada, body="Mine", file=upload("rows"))
    ada.user.delete()
    assert "Mine" in Pages(host).read(f"writeups/{ada.team_id}/")
    erase(host.competition)
    assert not Writeup.objects.exists()


def test_lists_of_writeups_take_a_fixed_number_of_queries(host):
    criterion, judge = rubric.add_criterion(host, "Clarity", 5), appoint(host)
    finish(host)
    pages, counts = Pages(host), []
    for _ in range(2):
        for viewer in (join(host), join(host)):
            save_writeup(viewer, body="text", file=upload("rows"))
            marking.give_marks(judge, viewer.team_id, {criterion.pk: 3})
            awards.give_award(judge, viewer.team_id, "Best")
        marking.disclose_totals(host)
        pages.read("writeups/")  # The first look at a final board also works out its intervals.
        counts.append([len(pages.queries(path)) for path in ("writeups/", "judging/writeups/")])
    assert counts[0] == counts[1]
