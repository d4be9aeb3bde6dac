"""Whatever a door lets through, the rules answer with a Refusal and not with a database error."""

import pytest

from accounts import tokens, users
from accounts.refusals import Refusal
from competitions import data_files, editing, events, joining, staff, teams
from competitions.viewer import view
from submissions import (
    corrections,
    departures,
    history,
    intake,
    merges,
    picks,
    rulings,
    searching,
    visibility,
)
from tests.builders import join, make_competition, predictions, submit, upload
from tests.rules.steps import refused, shown

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]
UNSTORABLE = ["a\0b", "a\ud800b"]


def outcome(call):
    try:
        call()
    except Refusal as refusal:
        refusal.message.encode()
        return refusal.code
    return "accepted"


@pytest.mark.parametrize("text", UNSTORABLE, ids=["nul", "surrogate"])
def test_text_that_no_database_stores(host, text):
    ann = join(host, "ann")
    entry = submit(ann)
    to_store = [
        lambda: users.create_user(text),
        lambda: tokens.create_token(ann.user, text),
        lambda: make_competition(title=text),
        lambda: make_competition(slug=text),
        lambda: make_competition(metric=text),
        lambda: make_competition(metric="f1", metric_params={"positive": text}),
        lambda: events.create_event(host.user, title=text),
        lambda: editing.update_settings(host, overview=text),
        lambda: corrections.set_solution(host, labels=[text]),
        lambda: joining.set_roster(host, text),
        lambda: staff.add_staff(host, text, "judge"),
        lambda: teams.update_team(ann, pitch=text),
        lambda: teams.update_team(ann, captain=text),
        lambda: merges.invite(ann, text),
        lambda: submit(ann, description=text),
        lambda: submit(ann, idempotency_key=text),
        lambda: history.annotate(ann, entry.pk, description=text),
        lambda: intake.submit_trial(host, upload(predictions(1, 1)), benchmark=text),
        lambda: rulings.invalidate(host, entry.pk, text),
        lambda: rulings.disqualify(host, ann.team_id, text),
        lambda: departures.expel(host, "ann", text),
    ]
    to_find = [
        lambda: view(ann.user, text),
        lambda: events.view_event(ann.user, text),
        lambda: data_files.file_for(ann, text),
        lambda: joining.decide_request(host, text, approve=True),
        lambda: staff.remove_staff(host, text),
        lambda: merges.accept_link(ann, text),
        lambda: departures.remove_teammate(ann, text),
        lambda: departures.expel(host, text, "Why not"),
    ]
    assert list(map(outcome, to_store)) == ["invalid"] * len(to_store)
    assert list(map(outcome, to_find)) == ["not_found"] * len(to_find)
    assert not view(ann.user, host.competition.slug, [text]).has_code
    assert not searching.filter_submissions(host, status=text, kind=text, search=text)
    assert not searching.all_teams(host, text)
    assert teams.update_team(ann, name=text).name == "ab"


def test_a_nul_in_a_file_or_its_name_is_survived(host):
    ann = join(host)
    entry = submit(ann, text="id,y\n" + "".join(f"{row},1\n" for row in range(5, 5000)) + "1,a\0b\n")
    assert (entry.status, shown(host, entry).fault) == ("failed", "")
    assert intake.submit(ann, upload(predictions(1, 1), "a\0b.csv")).file_name == "ab.csv"


@pytest.mark.parametrize("number", [10**30, -(10**30), 2**63])
def test_numbers_beyond_a_database(host, number):
    ann = join(host)
    submit(ann)
    to_find = [
        lambda: tokens.revoke_token(ann.user, number),
        lambda: visibility.view_submission(ann.user, number),
        lambda: picks.set_pick(ann, number, True),
        lambda: merges.accept_invitation(ann, number),
        lambda: merges.dismiss_invitation(ann, number),
        lambda: rulings.retry(host, number),
        lambda: rulings.grant_submissions(host, number, 1),
    ]
    assert list(map(outcome, to_find)) == ["not_found"] * len(to_find)
    assert not searching.filter_submissions(host, team=number)
    for name in (*editing.LIMITS, "decimals"):
        with refused("invalid"):
            editing.update_settings(host, **{name: number})
    with refused("invalid"):
        rulings.grant_submissions(host, ann.team_id, number)


def test_nulls_infinities_and_taken_names(host):
    ann = join(host, "ann")
    entry = submit(ann)
    calls = [
        lambda: editing.update_settings(host, tagline=None),
        lambda: editing.update_settings(host, ends_at=None),
        lambda: editing.update_settings(host, late_daily_limit=-1),
        lambda: editing.update_settings(host, seed=1),
        lambda: history.annotate(ann, entry.pk, description=None),
        lambda: submit(ann, cv_score=float("nan")),
        lambda: corrections.set_solution(host, public_share=float("nan")),
        lambda: corrections.set_solution(host, metric_params=["k"]),
        lambda: departures.expel(host, "ann", "x" * 501),
    ]
    assert list(map(outcome, calls)) == ["invalid"] * len(calls)
    for name in ("ann", "ANN"):
        with refused("name_taken"):
            users.create_user(name)
    with refused("name_taken"):
        make_competition(slug=host.competition.slug)
