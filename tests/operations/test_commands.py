import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from accounts.tokens import find_token
from leaderboard.models import Standing
from podium.operations import offline_score
from tests import builders
from tests.rules.steps import labelled
from tests.services import Installation


def printed_by(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


def test_adduser_prints_tokens_and_links_that_work(db, client):
    ann, bob = csv.DictReader(printed_by("adduser", "--organizer", "ann", "bob").splitlines())
    assert list(ann) == ["username", "token", "link"]
    assert find_token(ann["token"]).user == User.objects.get(username="ann", is_organizer=True, is_superuser=False)
    assert b'type="password"' in client.get(ann["link"], follow=True).content
    assert bob["username"] == "bob"


@pytest.mark.parametrize("bad", ["ANN", "a b", "=1", "+1-2", "x" * 200])
def test_adduser_makes_all_or_none(db, bad):
    with pytest.raises(CommandError, match="No account was created"):
        printed_by("adduser", "ann", bad)
    assert not User.objects.exists()


def test_rebuild_brings_standings_back(db):
    builders.submit(builders.join(builders.make_competition()), 2, 3)
    Standing.objects.all().delete()
    printed_by("rebuild")
    assert dict(Standing.objects.values_list("board", "score")) == {"public": 2, "private": 3}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "solution.csv").write_text("y,w,key,Usage\n0,1,a,Public\n0,2,b,Public\n0,1,c,Private\n")
    (tmp_path / "good.csv").write_text("key,y\na,1\nb,2\nc,4\n")
    (tmp_path / "short.csv").write_text("key,y\na,1\n")
    return ["--solution", str(tmp_path / "solution.csv"), "--id-column", "key", "--weight-column", "w"]


def test_score_needs_no_site(files, tmp_path):
    with Installation() as nowhere:
        done = nowhere.run("score", "--metric", "mae", *files, tmp_path / "good.csv")
        assert not nowhere.data_dir.exists()
    assert json.loads(done.stdout) == {"public": pytest.approx(5 / 3, rel=1e-15), "private": 4}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--metric", "mae", "short.csv"], "The submission was refused"),
        (["--metric", "mae", "absent.csv"], "The submission cannot be read"),
        (["--metric", "mae", "--param", "k=3", "good.csv"], "no parameter"),
        (["--metric", "nonesuch", "good.csv"], "nonesuch"),
    ],
)
def test_score_names_the_cause_of_a_refusal(files, arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        offline_score.main([*files, *arguments])


def test_deploy_check_is_clean_on_https():
    with Installation(PODIUM_URL="https://contest.example.org") as site:
        assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_score_takes_the_order_of_word_grades(tmp_path, capsys):
    grades = ["low", "fair", "high"] * 2
    solution, submission = tmp_path / "solution.csv", tmp_path / "submission.csv"
    solution.write_text(labelled(grades, public={0, 1, 2}))
    submission.write_text(labelled([*grades[:3], "high", "fair", "low"]))
    labels = [f"--label={grade}" for grade in grades[:3]]
    offline_score.main(["--metric=quadratic_weighted_kappa", *labels, f"--solution={solution}", str(submission)])
    assert json.loads(capsys.readouterr().out) == pytest.approx({"public": 1, "private": -1})
