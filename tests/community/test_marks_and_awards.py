import pytest
import time_machine
from django.utils import timezone

from community import awards, cloning, handing_in, marking, rubric
from community.handing_in import save_writeup
from submissions import rulings
from tests.builders import join, make_competition
from tests.community.scenes import Pages, appoint, audited, finish, inbox, passer_by, refused


@pytest.fixture
def mark(host, ada, bob):
    """Ada and Bob have handed in, and the rubric has two criteria, worth 10 and 50."""
    for viewer in (ada, bob):
        save_writeup(viewer, body="text")
    rubric.add_criterion(host, "Clarity", 10)
    rubric.add_criterion(host, "Method", 50)

    def give(judge, team, *points, **options):
        ids = rubric.criteria_for(host).values_list("pk", flat=True)
        return marking.give_marks(judge, team.team_id, dict(zip(ids, points, strict=False)), **options)

    return give


def means(viewer):
    return {tally.team: tally.mean for tally in marking.tallies(viewer)}


def all_that_staff_pages_show(viewer, team):
    # Pages carry the time, and a second such as 17.25 would pass for a mark.
    with time_machine.travel(timezone.now().replace(microsecond=0), tick=False):
        return "".join(map(Pages(viewer).read, ["judging/writeups/", f"writeups/{team.team_id}/", "desk/log/"]))


def test_a_judge_never_sees_the_marks_of_another(host, ada, mark):
    first, second = appoint(host), appoint(host)
    mark(first, ada, 7.25, 31.5, note="Thin on validation")
    mark(second, ada, 1, 2)
    marking.disclose_totals(host)
    finish(host)
    secrets = ("7.25", "31.5", "38.75", "Thin on validation")
    own, other = (all_that_staff_pages_show(judge, ada) for judge in (first, second))
    assert [(secret in own, secret in other) for secret in secrets] == [(True, False)] * 4
    assert [(it.own_total, it.mean, it.totals) for it in marking.tallies(second) if it.judges] == [(3, None, [])]
    with refused("forbidden"):
        marking.disclose_totals(second)


def test_an_organizer_marks_first_or_not_at_all(host, ada, bob, mark):
    judge = appoint(host, "judy")
    mark(judge, ada, 7.25, 31.5)
    mark(host, ada, 1, 1)
    mark(host, ada, 1.25, 10)
    assert means(host) == {"ada": None, "bob": None}
    assert "38.75" not in all_that_staff_pages_show(host, ada)
    marking.disclose_totals(host)
    assert means(host) == {"ada": 25, "bob": None}
    assert "38.75" in all_that_staff_pages_show(host, ada)
    with refused("totals_seen"):
        mark(host, ada, 10, 50)
    # Nobody had marked Bob's when the totals were opened.
    mark(judge, bob, 10, 50)
    assert means(host)["bob"] is None
    mark(host, bob, 10, 40)
    marking.disclose_totals(host)
    assert list(means(host).items()) == [("bob", 55), ("ada", 25)]
    assert len(audited(host, "totals_seen")) == 2


def test_an_organizer_who_marks_alone_sees_totals_and_stays_free_to_change_them(host, ada, bob, mark):
    mark(host, bob, 0, 0)
    marking.disclose_totals(host)
    assert list(means(host).items()) == [("bob", 0), ("ada", None)]
    mark(host, bob, 0.1, 0.2)
    assert means(host)["bob"] == 0.3


def test_the_marks_of_a_deleted_account_still_count_and_stay_sealed(host, ada, mark):
    judge = appoint(host)
    mark(judge, ada, 5, 5)
    judge.user.delete()
    assert means(host)["ada"] is None
    marking.disclose_totals(host)
    assert means(host)["ada"] == 10


def test_marks_must_cover_the_rubric_and_stay_within_it(host, ada, mark):
    mark(host, ada, 5, 5)
    for points in [(11, 0), (-1, 0), (float("nan"), 0), (1,)]:
        with refused("invalid"):
            mark(host, ada, *points)
    assert means(host)["ada"] == 10
    with refused("forbidden"):
        mark(ada, ada, 10, 50)
    assert Pages(ada).get("judging/writeups/").status_code == 403
    assert "Your marks" not in Pages(ada).read(f"writeups/{ada.team_id}/")


def test_a_changed_rubric_never_mixes_totals_of_different_scales(host, ada, mark):
    mark(host, ada, 5, 20)
    with refused("already_marked"):
        rubric.change_criterion(host, rubric.criteria_for(host)[0].pk, "Clarity", 100)
    with refused("forbidden"):
        rubric.add_criterion(appoint(host), "Mine", 5)
    extra = rubric.add_criterion(host, "Style", 5)
    assert means(host)["ada"] is None
    mark(host, ada, 5, 20, 3)
    assert means(host)["ada"] == 28
    rubric.remove_criterion(host, extra.pk)
    assert means(host)["ada"] == 25


def test_judges_learn_that_a_writeup_changed_and_a_team_cannot_shed_its_marks(host, ada, mark):
    read = save_writeup(ada, body="first").version
    mark(host, ada, 1, 1, version=read)
    save_writeup(ada, body="better")
    assert marking.own_marks(host, ada.team_id).outdated
    assert [tally.team for tally in marking.tallies(host) if tally.awaits_viewer] == ["ada", "bob"]
    with refused("changed_meanwhile"):
        mark(host, ada, 2, 2, version=read)
    with refused("judged"):
        handing_in.withdraw_writeup(ada)


def test_awards_are_secret_until_the_reveal(host, ada, bob):
    awards.give_award(appoint(host), ada.team_id, "Boldest model", "For nerve")
    assert [award.title for award in awards.awards_for(host)] == ["Boldest model"]
    save_writeup(ada, body="text")
    paths = ("writeups/", f"writeups/{ada.team_id}/", "leaderboard/")
    assert not any("Boldest" in Pages(ada).read(path) for path in paths)
    assert list(awards.awards_for(ada)) == inbox(ada) == []
    finish(host)
    assert all("Boldest" in Pages(passer_by(host)).read(path) for path in paths[:2])
    late = awards.give_award(host, bob.team_id, "Best plot")
    assert inbox(bob)[0] == "Cup: Your team has won “Best plot”."
    rulings.disqualify(host, ada.team_id, "Two accounts")
    assert list(awards.awards_for(passer_by(host))) == [late]
    awards.take_back_award(host, late.pk)
    assert list(awards.awards_for(passer_by(host))) == []


def test_only_staff_give_awards_and_only_to_their_own_teams(host, ada):
    with refused("forbidden"):
        awards.give_award(ada, ada.team_id, "Self-made")
    with refused("not_found"):
        awards.give_award(host, join(make_competition()).team_id, "Stray")
    refusal = Pages(host).post("judging/writeups/awards/", title="Best", team="nobody")
    assert refusal.json()["message"] == "No team here is called “nobody”."


def test_a_clone_has_the_rubric_and_none_of_its_marks(host, ada, mark):
    mark(host, ada, 8, 40)
    original = host.competition
    copy = cloning.clone(host, title="Next term", starts_at=original.starts_at, ends_at=original.ends_at)
    criteria = [(it.title, it.max_points, it.marks.count()) for it in rubric.criteria_for(copy)]
    assert criteria == [("Clarity", 10, 0), ("Method", 50, 0)]
    assert [it.marks.count() for it in rubric.criteria_for(host)] == [1, 1]
