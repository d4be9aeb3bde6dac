"""A competition in its last day. Its submissions share a few real files, and their scores are drawn at random."""

import secrets
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.core.files import File
from django.db import connection
from django.utils import timezone

from accounts.models import User
from accounts.tokens import create_token
from accounts.users import create_user
from benchmarks.rig.bulk import insert, next_ids
from community.models import Announcement, Post, Writeup
from competitions import data_files, editing, lifecycle
from competitions.locking import locked
from competitions.models import Competition, Membership, Team
from competitions.signals import announce_results
from competitions.storage import store_path
from submissions import corrections
from submissions.models import Result, Status, Submission

DAYS = 60
SIGNED_IN = 900


def seed(folder: Path, team_count: int, submission_count: int) -> dict[str, Any]:
    now, slug = timezone.now(), f"contest-{secrets.token_hex(4)}"
    dates = {"starts_at": now - timedelta(days=DAYS), "ends_at": now + timedelta(days=1)}
    organizer = create_user(f"host-{slug}", admin=True)
    host = editing.create_competition(organizer, title=slug, metric="auc", access="open", daily_limit=10_000, **dates)
    with (folder / "solution.csv").open("rb") as solution, (folder / "train.csv").open("rb") as train:
        corrections.set_solution(host, File(solution, "solution.csv"))
        data_files.add_file(host, File(train, "train.csv"))
    lifecycle.launch(host)
    competition = host.competition
    with locked(competition):
        teams = _add_teams(competition, team_count)
        _add_submissions(competition, teams, submission_count, sorted(folder.glob("entry-*.csv")))
        _add_talk(competition, teams)
        announce_results(competition)
        players = [_sign_in(team.captain, competition) | {"team": team.pk} for team in teams[:SIGNED_IN]]
    if connection.vendor == "postgresql":  # As autovacuum would have done in the course of a contest.
        connection.cursor().execute("VACUUM ANALYZE")
    return {
        "slug": competition.slug,
        "code": competition.join_code,
        "host": _sign_in(organizer, competition),
        "players": players,
    }


def _add_teams(competition: Competition, count: int) -> list[Team]:
    users = User.objects.bulk_create(User(username=f"player-{competition.pk}-{n}", password="!") for n in range(count))
    teams = Team.objects.bulk_create(
        Team(competition=competition, name=f"Team {n}", name_key=f"team {n}", captain=user, looking=n % 20 == 0)
        for n, user in enumerate(users)
    )
    Membership.objects.bulk_create(Membership(competition=competition, team=it, user=it.captain) for it in teams)
    return teams


def _add_submissions(competition: Competition, teams: list[Team], count: int, entries: list[Path]) -> None:
    if not count:
        return
    random, stored = np.random.default_rng(count), [store_path(competition, path) for path in entries]
    # Every team has one, and a few teams have hundreds.
    keenness = random.lognormal(0, 1, len(teams))
    more = random.choice(len(teams), count - len(teams), p=keenness / keenness.sum())
    places = random.permutation(np.concatenate([np.arange(len(teams)), more]))
    public = 0.83 - random.exponential(0.02, len(teams))[places] - random.exponential(0.01, count)
    moments = (competition.starts_at + timedelta(days=day) for day in np.sort(random.uniform(0, DAYS, count)))
    received = [connection.ops.adapt_datetimefield_value(moment) for moment in moments]
    files = [stored[number % len(stored)] for number in range(count)]
    ids, result_ids = next_ids(Submission, count), next_ids(Result, count)
    insert(
        Submission(competition=competition, file_name="submission.csv", status=Status.SCORED, attempts=1),
        id=ids,
        team_id=[teams[place].pk for place in places],
        user_id=[teams[place].captain_id for place in places],
        received_at=received,
        first_scored_at=received,
        result_id=result_ids,
        **{name: [getattr(file, name) for file in files] for name in ("key", "size", "sha256")},
    )
    private = public + random.normal(0, 0.003, count)
    example = Result(solution=competition.solution)
    insert(example, id=result_ids, submission_id=ids, public=public.tolist(), private=private.tolist())


def _add_talk(competition: Competition, teams: list[Team]) -> None:
    body = "We tried **boosted trees** on the raw columns, and `max_depth=6` did best.\n\n" * 5
    talk = {"competition": competition, "body": body, "search_text": body.lower()}
    topics = Post.objects.bulk_create(Post(title=f"From {it}", author=it.captain, **talk) for it in teams[::10])
    Post.objects.bulk_create(Post(topic=topics[0], author=it.captain, **talk) for it in teams[::3])
    Writeup.objects.bulk_create(Writeup(team=it, title=f"How {it} did it", body=body) for it in teams[::10])
    Announcement.objects.create(competition=competition, title="One day to go", body="Pick your **final** entries.")


def _sign_in(user: User, competition: Competition) -> dict[str, Any]:
    """A token, and the session of a browser that has followed the join link."""
    session = SessionStore()
    session[auth.SESSION_KEY], session[auth.HASH_SESSION_KEY] = str(user.pk), user.get_session_auth_hash()
    session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session["codes"] = [competition.join_code]
    session.save()
    return {"name": user.username, "session": session.session_key, "token": create_token(user, "benchmark")[1]}
