import csv
import io

import pytest

from competitions import editing, lifecycle
from leaderboard import exports, standings
from leaderboard.boards import open_board
from leaderboard.medals import last_medal_ranks
from leaderboard.models import Standing
from submissions import intake, picks, rulings
from tests.builders import join, make_competition, predictions, run_workers, submit, upload
from tests.rules.steps import actions, again, appoint, board, finish, inbox, labelled, refused, shown

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


def team(host, name, *scores):
    viewer = join(host, team_name=name)
    return viewer, *(submit(viewer, *pair) for pair in scores)


def exported(viewer, name):
    return list(csv.DictReader(io.StringIO(exports.export(again(viewer), name).decode("utf-8-sig"))))


def test_order_is_by_full_precision_then_receipt_then_id(host, clock):
    team(host, "rounds the same", (1.0000004, 1))
    clock.shift(10)
    team(host, "later", (1, 1))
    clock.shift(-5)
    team(host, "earlier", (1, 1))
    team(host, "higher id", (1, 1))
    assert board(host) == [("earlier", 1), ("higher id", 1), ("later", 1), ("rounds the same", 1)]
    public = open_board(host, "public")
    assert [public.row_of(row.team_id) for row in public[:]] == public[:]
    assert [row.rank for row in public[1:3]] == [2, 3]
    assert public.row_of(join(host).team_id) is None


def test_a_loss_that_would_overflow_takes_no_rank_and_holds_up_nothing():
    host = make_competition(metric="mse")
    _, *huge = team(host, "huge", (1e300, 1), (1, 1e300))
    assert [entry.status for entry in huge] == ["failed", "failed"]
    team(host, "plain", (2, 2))
    finish(host)
    assert board(host) == board(host, "private") == [("plain", 4)]


def test_a_metric_where_higher_is_better():
    host = make_competition(labelled([0, 1, 0, 1], {0, 1}), metric="accuracy")
    ann, bob = join(host, "ann"), join(host, "bob")
    submit(ann, text=labelled([0, 0, 0, 1]))
    submit(bob, text=labelled([0, 1, 0, 0]))
    submit(bob, text=labelled([1, 0, 1, 0]))
    assert board(host) == [("bob", 1), ("ann", 0.5)]
    assert board(host, "private") == [("ann", 1), ("bob", 0.5)]


def test_empty_slots_take_the_best_public_scores_whatever_the_private_ones(host):
    ann, best, second, lucky = team(host, "A", (1, 9), (2, 8), (3, 1))
    assert board(host, "private") == [("A", 8)]
    assert [shown(ann, it).automatic_final for it in (best, second, lucky)] == [True, True, False]
    picks.set_pick(ann, lucky.pk, True)
    assert board(host, "private") == [("A", 1)]
    for viewer in (ann, host):
        marks = [(shown(viewer, it).final, shown(viewer, it).automatic_final) for it in (best, second, lucky)]
        assert marks == [(False, True), (False, False), (True, False)]


def test_picks_are_limited_to_own_submissions_two_slots_and_the_close(host):
    ann, *entries = team(host, "A", (1, 1), (2, 2), (3, 3))
    with refused("not_found"):
        picks.set_pick(join(host), entries[0].pk, True)
    for entry in entries[:2]:
        picks.set_pick(ann, entry.pk, True)
    with refused("too_many_picks"):
        picks.set_pick(ann, entries[2].pk, True)
    lifecycle.close(host)
    with refused("closed"):
        picks.set_pick(ann, entries[0].pk, False)


def test_fewer_slots_show_only_the_picks_that_still_count(host):
    ann, worse, better = team(host, "A", (2, 1), (1, 5))
    for entry in (worse, better):
        picks.set_pick(ann, entry.pk, True)
    editing.update_settings(host, final_picks=1)
    assert board(host, "private") == [("A", 5)]
    assert (shown(ann, worse).final, shown(ann, better).final) == (False, True)


def test_a_restored_pick_does_not_push_out_its_successor():
    host = make_competition(final_picks=1)
    ann, first, second = team(host, "A", (1, 9), (2, 3))
    picks.set_pick(ann, first.pk, True)
    rulings.invalidate(host, first.pk, "Outside data")
    assert board(host) == [("A", 2)]
    assert "invalidated: Outside data" in inbox(ann)
    picks.set_pick(ann, second.pk, True)
    rulings.restore(host, first.pk)
    assert actions(host)[:2] == ["restore", "invalidate"]
    assert (board(host), board(host, "private")) == ([("A", 1)], [("A", 3)])


def test_before_the_reveal_a_competitor_sees_the_same_whatever_the_private_labels():
    def observe(private_label):
        host = make_competition(f"id,y,Usage\n1,0,Public\n2,0,Public\n3,{private_label},Private\n4,0,Private\n")
        ann, *entries = team(host, "A", (1.23456789, 0), (2, 50), (3, 100))
        entries.append(submit(ann, text="id,y\n1,0\n2,0\n3,x\n4,0\n"))
        picks.set_pick(ann, entries[2].pk, True)
        lifecycle.close(host)
        for look in (lambda: open_board(again(ann), "private", preview=True), lambda: exported(ann, "private")):
            with refused("not_revealed"):
                look()
        views = [vars(shown(ann, it)) | dict.fromkeys(("id", "team_id", "submitted_by")) for it in entries]
        competition = again(ann).competition
        return views, exported(ann, "public"), competition.public_version, competition.files.get().sha256

    seen = observe(0)
    assert seen == observe(200)
    assert (seen[0][0]["public_score"], seen[0][0]["private_score"], seen[1][0]["score"]) == (1.23457, None, "1.23457")


def test_staff_see_private_scores_only_on_a_logged_click(host):
    judge, (_, entry) = appoint(host), team(host, "A", (1, 2))
    with refused("not_revealed"):
        open_board(judge, "private")
    assert shown(judge, entry).private_score is None
    assert exported(judge, "submissions")[0]["private_score"] == ""
    assert "private_seen" not in actions(host)
    assert exported(judge, "private")[0]["score"] == "2.0"
    assert actions(host)[0] == "private_seen"


def test_final_ranks_are_stored_across_batches(host, monkeypatch):
    monkeypatch.setattr(standings, "RANKS_AT_ONCE", 2)
    for number in range(5):
        team(host, f"T{number}", (number, 10 - number))
    finish(host)
    stored = Standing.objects.order_by("board", "team__name").values_list("final_rank", flat=True)
    assert list(stored) == [5, 4, 3, 2, 1, 1, 2, 3, 4, 5]


def test_moves_medals_and_a_disqualification_after_the_reveal(host):
    viewers = [team(host, f"T{number}", (number, 10 - number))[0] for number in range(5)]
    finish(host)

    def private():
        return [(row.team, row.rank_change, row.medal) for row in open_board(again(viewers[0]), "private")[:3]]

    assert private() == [("T4", 4, "silver"), ("T3", 2, "bronze"), ("T2", 0, None)]
    rulings.disqualify(host, viewers[4].team_id, "Two accounts")
    assert private() == [("T3", 3, "bronze"), ("T2", 1, None), ("T1", -1, None)]
    assert len(board(host)) == 4
    assert Standing.objects.get(board="private", team__name="T3").final_rank == 1
    with refused("disqualified"):
        submit(viewers[4])
    rulings.reinstate(host, viewers[4].team_id, "Twins")
    Standing.objects.all().delete()
    standings.rebuild(host.competition)
    assert private()[0] == ("T4", 4, "silver")


@pytest.mark.parametrize(
    ("teams", "ranks"),
    [
        *[(0, [0, 0, 0]), (9, [0, 1, 3]), (99, [9, 19, 39]), (100, [10, 20, 40]), (249, [10, 49, 99])],
        *[(250, [10, 50, 100]), (500, [11, 50, 100]), (999, [11, 50, 100]), (1000, [12, 50, 100])],
        (5000, [20, 250, 500]),
    ],
)
def test_medal_counts(teams, ranks):
    assert list(last_medal_ranks(teams).values()) == ranks


def test_benchmarks_stand_in_place_without_a_rank_and_tests_stay_off_the_board(host):
    team(host, "A", (1, 1))
    team(host, "B", (3, 3))
    for name, score in (("Best", 0), ("Middle", 2), ("Worst", 9), ("", 0)):
        intake.submit_trial(host, upload(predictions(score, score)), benchmark=name)
    run_workers()
    public = open_board(again(host), "public")
    pages = [[(row.rank, row.team) for row in public.with_benchmarks(start, start + 1)] for start in (0, 1, 10**30)]
    assert pages == [[(None, "Best"), (1, "A"), (None, "Middle")], [(2, "B"), (None, "Worst")], []]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", "＝1"])
def test_exports_keep_formulas_as_text(host, name):
    ann = join(host, team_name=name)
    submit(ann, description=f"\t{name}", cv_score=-0.5)
    for table in ("public", "private", "members", "submissions"):
        assert exported(host, table)[0]["team"] == f"'{name}"
    row = exported(host, "submissions")[0]
    assert (row["description"], row["cv_score"], row["automatic_final"]) == (f"'\t{name}", "-0.5", "True")
    with refused("forbidden"):
        exported(ann, "members")


def test_a_restored_pick_counts_again_while_there_is_a_slot_for_it(host):
    ann = join(host, team_name="Ann")
    first, second, third = submit(ann, 3, 0.5), submit(ann, 2, 2), submit(ann, 1, 3)
    picks.set_pick(ann, first.pk, True)
    for successor, score in (second, 0.5), (third, 2):
        rulings.invalidate(host, first.pk, "Looking into it")
        picks.set_pick(ann, successor.pk, True)
        rulings.restore(host, first.pk)
        assert board(host, "private") == [("Ann", score)]


def test_fewer_final_picks_leave_no_hidden_ones(host):
    ann = join(host)
    better, worse = submit(ann, 1, 5), submit(ann, 2, 1)
    for submission in better, worse:
        picks.set_pick(ann, submission.pk, True)
    editing.update_settings(host, final_picks=1)
    assert "final picks is now 1" in inbox(ann)
    picks.set_pick(ann, better.pk, True)
    picks.set_pick(ann, better.pk, False)
    assert [shown(ann, it).final for it in (better, worse)] == [False, False]
