"""Playing the demo's competitions through the same functions and workers as real ones."""

import time
import warnings
from datetime import timedelta
from operator import itemgetter
from typing import Any

import pandas as pd
from django.core.files.base import ContentFile
from django.utils import timezone
from django.utils.text import slugify
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from accounts.models import Site, User
from competitions import data_files, editing, joining, lifecycle
from competitions.models import Access, Competition
from competitions.viewer import Viewer, view
from leaderboard.reveal import reveal
from podium.demo.contests import CONTESTS, Contest
from podium.demo.removal import erase_demo
from submissions import corrections, intake
from submissions.models import Submission

WAIT_FOR_WORKERS_SECONDS = 120


def seed_demo() -> None:
    """Seed once in a site's life. A run that was cut short starts over."""
    if Site.current().demo_seeded:
        return
    erase_demo()
    organizer = _simulated_user("organizer")
    hosts = [_play(contest, organizer) for contest in CONTESTS]
    give_up = time.monotonic() + WAIT_FOR_WORKERS_SECONDS
    while Submission.objects.filter(competition__demo=True, due_at__isnull=False).exists():
        if time.monotonic() > give_up:
            raise TimeoutError("No worker scored the demo's submissions.")
        time.sleep(0.1)
    for contest, host in zip(CONTESTS, hosts, strict=True):
        if contest.revealed:
            lifecycle.close(host)
            reveal(host)
    Site.change(demo_seeded=True)


def _play(contest: Contest, organizer: User) -> Viewer:
    features, labels = contest.load(return_X_y=True, as_frame=True)
    table = features.assign(**{contest.target: labels}).rename_axis("id")
    train, test = (part.sort_index() for part in train_test_split(table, test_size=contest.test_share, random_state=0))
    questions = test.drop(columns=contest.target)

    def predictions(model: Any) -> ContentFile:
        with warnings.catch_warnings(action="ignore"):  # Blank pixels make some models complain.
            fitted = model.fit(train.drop(columns=contest.target), train[contest.target])
        return _as_file(pd.DataFrame({contest.target: fitted.predict(questions)}, questions.index), "submission.csv")

    host = _create(contest, organizer)
    corrections.set_solution(host, _as_file(test[[contest.target]], "solution.csv"))
    data_files.add_file(host, _as_file(train, "train.csv"))
    data_files.add_file(host, _as_file(questions, "test.csv"))
    lifecycle.launch(host)
    intake.submit_trial(host, predictions(contest.benchmark[1]), benchmark=contest.benchmark[0])
    tries = []
    for name, (model, setting, values) in contest.teams.items():
        competitor = view(_simulated_user(name), host.competition.slug)
        joining.join(competitor, accept_rules=True, team_name=name)
        for turn, value in enumerate(values):
            file = predictions(clone(model).set_params(**{setting: value}))
            tries.append((turn, competitor, file, f"{setting}={value}"))
    for _, competitor, file, description in sorted(tries, key=itemgetter(0)):
        intake.submit(competitor, file, description=description)
    return host


def _create(contest: Contest, organizer: User) -> Viewer:
    now = timezone.now()
    host = editing.create_competition(
        organizer,
        slug=editing.free_slug(Competition, contest.slug),
        title=contest.title,
        tagline=contest.tagline,
        overview=contest.overview,
        rules="This is a demo, and its labels are public. Looking them up spoils only your own fun.",
        metric=contest.metric,
        access=Access.OPEN,
        starts_at=now - timedelta(minutes=1),
        ends_at=now + timedelta(days=90),
    )
    host.competition.write(demo=True)
    return host


def _simulated_user(name: str) -> User:
    # A colon is not allowed at sign-up, so no person has such a name.
    return User.objects.get_or_create(
        username=f"demo:{slugify(name)}",
        simulated=True,
        defaults={"password": "!", "is_organizer": name == "organizer"},
    )[0]


def _as_file(table: pd.DataFrame, name: str) -> ContentFile:
    return ContentFile(table.to_csv().encode(), name)
