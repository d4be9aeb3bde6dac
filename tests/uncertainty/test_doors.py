"""Head to head, flags and the preview, on pages and over REST."""

import pytest
from django.test import Client

from leaderboard.analysis import flags, work
from submissions import intake
from tests.api.calls import Api
from tests.builders import join, run_workers, submit, upload
from tests.uncertainty.rounds import (
    PUBLIC_ROWS,
    ROWS,
    TRUTH,
    analyse,
    as_file,
    board_of,
    browser_of,
    finish,
    guesses,
    play,
)

pytestmark = pytest.mark.django_db


def looks(host):
    return host.competition.audit_entries.filter(action="private_seen").count()


def found(host):
    return [(flag.kind, [each.team for each in flag.submissions]) for flag in flags.flags(host)[:]]


def test_before_the_reveal_only_a_judges_logged_click_compares():
    host, teams = play()
    page = f"{host.competition.get_absolute_url()}judging/"
    for path in "", "compare/", "flags/":
        assert browser_of(teams[0]).get(page + path).status_code == 403
        assert Client().get(page + path).status_code == 302
    for path in "compare/", "preview/":
        assert browser_of(teams[0]).post(page + path).status_code == 403
    for path in "leaderboard/compare/", "leaderboard/certainty/", "flags/", "flags/private/":
        Api(teams[0]).get(f"./{path}", 403)
    judge, pair = browser_of(host), {"first": teams[2].team_id, "second": teams[0].team_id}
    assert "clearly beat" not in judge.get(f"{page}compare/", pair).text
    assert judge.get(page).status_code == 200 and looks(host) == 0
    assert "<bdi>Team 0</bdi> clearly beat <bdi>Team 2</bdi>" in judge.post(f"{page}compare/", pair).text
    preview = judge.post(f"{page}preview/").text
    assert "Too close to call" in preview and "≈ 1st" in preview and f'id="team-{teams[0].team_id}"' in preview
    assert Api(host).get("./leaderboard/certainty/")["analysis"]["unit"] == "rows"
    assert looks(host) == 3


def test_after_the_reveal_anyone_compares():
    host, teams = play()
    finish(host)
    api, page = Api().at(host), f"{host.competition.get_absolute_url()}judging/compare/"
    rows = api.get("./leaderboard/", board="private")["results"]
    assert [(row["rank_low"], row["rank_high"], row["close_to"]) for row in rows] == [
        (1, 2, 2),
        (1, 2, 1),
        (3, 3, None),
    ]
    assert "rank_low" not in api.get("./leaderboard/")["results"][0]
    top = api.get("./leaderboard/compare/")
    assert top["first"]["wins"] == rows[0]["chance_of_first"] and top["lead_low"] < 0 < top["lead"] and not top["clear"]
    last = api.get("./leaderboard/compare/", first=teams[2].team_id)
    assert last["clear"] and last["lead_high"] < 0 and last["second"]["rank"] == 2
    assert api.get("./leaderboard/compare/", 400, first=teams[0].team_id, second=teams[0].team_id)["code"] == "invalid"
    stranger = play((1,))[1][0].team_id
    for first in stranger, "x", 10**30:
        api.get("./leaderboard/compare/", 400, first=first)
        assert 'class="alert alert-info"' in Client().get(page, {"first": first}).text
    assert "Too close to call" in Client().get(page).text


def test_the_noise_is_there_once_a_worker_has_run():
    host, _ = play()
    assert Api().at(host).get("./leaderboard/noise/") == {"noise": None}
    analyse()
    assert Api().at(host).get("./leaderboard/noise/")["noise"] == board_of(host, "public").noise > 0


def test_copies_are_flagged_but_not_the_sample_a_benchmark_or_a_teams_own_repeat():
    host, teams = play((0.5, 0.5, 0.6, 0.7))
    benchmark = guesses(3, 9)
    intake.submit_trial(host, upload(as_file(benchmark)), benchmark="Baseline")
    run_workers()
    for team, digits in (teams[0], 20), (teams[1], 4):
        submit(team, text=as_file(benchmark.round(digits)))
        submit(team, text=as_file([1] * ROWS))
    submit(teams[3], text=as_file(guesses(0.7, 4).round(3)))
    assert found(host) == []
    submit(join(host, team_name="Shuffler"), text=as_file(guesses(0.5, 1), reversed(range(ROWS))))
    submit(join(host, team_name="Rounder"), text=as_file(guesses(0.6, 3).round(3)))
    assert found(host) == [("identical", ["Team 0", "Shuffler"]), ("nearly_identical", ["Team 2", "Rounder"])]
    assert Api(host).column("./flags/", "teams") == [2, 2]
    for path in "judging/", "judging/flags/":
        assert "Shuffler" in browser_of(host).get(host.competition.get_absolute_url() + path).text


def test_in_a_large_competition_equal_bytes_show_at_once_and_the_rest_after_the_worker(monkeypatch):
    monkeypatch.setattr(work, "READER_SECONDS", 0)
    host, teams = play(final_picks=1)
    submit(teams[0], text=as_file(guesses(2, 3)))
    submit(teams[1], text=as_file(guesses(2, 3).round(3)))
    analyse()
    assert found(host) == [("identical", ["Team 2", "Team 0"])] and flags.flags(host).waiting == 1
    analyse()
    assert found(host)[1] == ("nearly_identical", ["Team 2", "Team 0", "Team 1"]) and not flags.flags(host).waiting


def test_flags_on_private_scores_show_only_on_the_logged_preview():
    host, _ = play((0.5, 0.55, 0.6, 0.65))
    submit(join(host, team_name="Insider"), text=as_file([*guesses(0.6, 8)[:PUBLIC_ROWS], *TRUTH[PUBLIC_ROWS:]]))
    page, judge = f"{host.competition.get_absolute_url()}judging/", browser_of(host)
    assert "Insider" not in judge.get(page).text and Api(host).get("./flags/")["count"] == looks(host) == 0
    assert "A perfect private score" in judge.post(f"{page}preview/").text
    assert Api(host).column("./flags/private/", "kind") == ["perfect"] and looks(host) == 2
    submit(join(host, team_name="Prober"), text=as_file([*TRUTH[:PUBLIC_ROWS], *guesses(0.6, 9)[PUBLIC_ROWS:]]))
    assert found(host) == [("perfect", ["Prober"])]
