"""Two sites that differ only in their private labels must look the same, byte for byte, until the reveal."""

from difflib import unified_diff
from itertools import islice

import pytest
from django.core import mail
from django.db.models import Avg

from competitions import data_files
from leaderboard.analysis.models import Analysis
from leaderboard.boards import Leaderboard, open_board
from submissions import corrections, rescoring, rulings
from submissions.models import Result
from tests.builders import upload
from tests.secrecy.doors import METHODS, doors
from tests.secrecy.knocking import knock
from tests.secrecy.sandbox import empty_site
from tests.secrecy.scene import PRIVATE_ROWS, Scene, guesses, labels, solution_of

pytestmark = pytest.mark.django_db

WATCHERS = ("visitor", "outsider", "competitor", "rival")
STAFF_ADDRESSES = {"judge@example.org", "organizer@example.org"}
# Only the private rows of the second twin hold a 7.
FRAGILE_METRIC = """
import os

def score(solution, submission, row_id_column_name):
    if (solution.y == 7).any() and not os.path.exists({mended!r}):
        raise ValueError(f"Cannot score {{list(solution.y)}}")
    return float((solution.y - submission.y).abs().mean())
"""


def everything():
    return [(role, door) for door in doors() for role in WATCHERS]


def open_to(*roles):
    """The doors that these roles can ever get through. The others refuse them before they read any result."""
    return [
        (role, door)
        for door in doors()
        for role in roles
        if any(door.admits(role, state, "open") for state in ("open", "revealed"))
    ]


def reads_of(*roles):
    return [(role, door) for role, door in open_to(*roles) if door.method == "GET" or door.route.is_kaggle]


def only(*names):
    return [(role, door) for role, door in reads_of("competitor") if door.route.name in names]


def live_through(story, twin, **settings):
    """All that is seen of one twin. The story yields the name of each moment, and who then knocks where."""
    seen = {}
    with empty_site() as clock:
        scene = Scene(clock, **{"truth": labels(twin)} | settings)
        for moment, knocks in story(scene, twin):
            seen |= {(moment, role, str(door)): knock(scene, role, door).observable for role, door in knocks}
            mails = [message for message in mail.outbox if not STAFF_ADDRESSES & set(message.to)]
            assert mails
            seen[moment, "mail", ""] = "\n".join(f"{it.to} {it.subject}\n{it.body}" for it in mails)
    return seen


def differences(first, second):
    assert first.keys() == second.keys()
    return {
        key: "\n".join(
            line[:300] for line in islice(unified_diff(text.split("\n"), second[key].split("\n"), n=0), 2, 8)
        )
        for key, text in first.items()
        if text != second[key]
    }


def compare(story, **settings):
    return differences(*(live_through(story, twin, **settings) for twin in (1, 2)))


def assert_same_until_the_reveal(found):
    assert not {key: change for key, change in found.items() if key[0] != "revealed"}
    assert {door for _, _, door in found} >= {"GET leaderboard", "GET ./submissions/", "POST kaggle:GetLeaderboard"}


def reveal(scene):
    scene.move_to("revealed")
    return "revealed", only("leaderboard", "./submissions/", "kaggle:GetLeaderboard")


def close(scene):
    """A judge's look, which works out the private board's intervals, must leave no trace either."""
    open_board(scene.judge, "private", preview=True)
    scene.move_to("closed")
    scene.send(scene.competitor, guesses(20))
    scene.work()
    analysis = Analysis.objects.get()
    assert analysis.current
    assert analysis.noise is not None


def test_a_plain_contest():
    def story(scene, twin):
        yield "open", reads_of("competitor")
        close(scene)
        yield "closed", reads_of("competitor")
        yield reveal(scene)

    assert_same_until_the_reveal(compare(story))


@pytest.mark.slow
def test_every_door_and_role():
    def story(scene, twin):
        scene.send(scene.competitor, guesses(10))
        yield "with a submission pending", reads_of("competitor")
        scene.work()
        yield "open", everything()
        close(scene)
        yield "closed", open_to("visitor", "competitor")
        yield reveal(scene)

    assert_same_until_the_reveal(compare(story))


@pytest.mark.slow
def test_a_guarded_board_whose_solution_is_corrected():
    """The metric is one of classes, so that the generated sample has a label to choose."""

    def story(scene, twin):
        assert data_files.published(scene.host.competition).filter(generated=True).exists()
        assert set(Result.objects.exclude(public=None).values_list("released", flat=True)) == {True, False}
        yield "open", reads_of("visitor", "competitor")
        # For the first twin the new file is the old one; for the second, the private labels change.
        corrections.set_solution(scene.host, upload(solution_of(labels({1: 1, 2: 3}[twin]))))
        assert rescoring.progress(scene.host.competition)
        yield "rescoring", reads_of("competitor")
        scene.work()
        assert not rescoring.progress(scene.host.competition)
        close(scene)
        yield "rescored and closed", reads_of("competitor")
        yield reveal(scene)

    assert_same_until_the_reveal(compare(story, metric="accuracy", guarded=True))


@pytest.mark.slow
def test_a_custom_metric_that_fails_on_the_private_rows_of_one_twin(tmp_path):
    mended = tmp_path / "mended"

    def story(scene, twin):
        assert rulings.unsettled(scene.host.competition).exists() == (twin == 2)
        rulings.invalidate(scene.judge, scene.rivals[-1].pk, "So that a notification follows the failures.")
        scene.work()
        yield "failed", reads_of("competitor", "rival")
        mended.touch()
        if twin == 2:
            rulings.retry(scene.judge, scene.submission.pk)
        yield "being retried", reads_of("competitor")
        scene.work()
        assert Result.objects.get(submission=scene.submission).private is not None
        for submission in rulings.unsettled(scene.host.competition):
            rulings.waive(scene.judge, submission.pk)
        scene.move_to("closed")
        yield "retried or waived, and closed", reads_of("visitor", "competitor")
        yield reveal(scene)

    def live(twin):
        mended.unlink(missing_ok=True)
        truth = labels(twin)
        truth[PRIVATE_ROWS[0]] = 7 if twin == 2 else 0
        source = FRAGILE_METRIC.format(mended=str(mended))
        return live_through(story, twin, truth=truth, metric="own", metric_source=source)

    assert_same_until_the_reveal(differences(live(1), live(2)))


def test_a_leak_through_an_etag_alone_is_caught(monkeypatch):
    honest = Leaderboard.version.fget

    def leaky(board):
        return f"{honest(board)}-{Result.objects.aggregate(mean=Avg('private'))['mean']}"

    monkeypatch.setattr(Leaderboard, "version", property(leaky))
    found = compare(lambda scene, twin: [("open", only("./leaderboard/", "./submissions/"))])
    assert {door.partition("?")[0] for _, _, door in found} == {"GET ./leaderboard/"}
    assert all("ETag" in change for change in found.values())


@pytest.mark.parametrize(
    ("state", "access", "roles", "methods"),
    [
        ("open", "code", ["outsider"], ["GET"]),
        pytest.param("revealed", "code", ["visitor", "outsider"], METHODS, marks=pytest.mark.slow),
        pytest.param("draft", "open", ["outsider"], METHODS, marks=pytest.mark.slow),
    ],
)
def test_to_outsiders_a_hidden_competition_is_a_missing_one(state, access, roles, methods):
    holding_a_key = ("enter_code", "join_link", "kaggle_download", "kaggle_upload", "kaggle:CreateSubmission")
    keyless = [door for door in doors() if door.method in methods and door.route.name not in holding_a_key]
    knocks = [(role, door) for door in keyless for role in roles]
    with empty_site() as clock:
        scene = Scene(clock, access=access)
        scene.move_to(state)
        hidden = {(role, str(door)): knock(scene, role, door).observable for role, door in knocks}
        scene.erase()
        missing = {(role, str(door)): knock(scene, role, door).observable for role, door in knocks}
    assert not differences(hidden, missing)
