"""A site with something on every page: long names, names in other scripts, much data and none."""

from datetime import timedelta
from types import SimpleNamespace

import numpy as np
from django.utils import timezone

from community import announcements, awards, handing_in, posting, rubric
from competitions import data_files, events, joining, lifecycle, staff, teams
from competitions.metrics import save_custom_metric
from competitions.models import CustomMetric
from leaderboard.analysis.models import Analysis
from leaderboard.analysis.work import work_on
from leaderboard.reveal import reveal
from submissions import event_tracks, intake, merges, rulings
from tests.builders import join, make_competition, make_user, run_workers, submit, upload, viewer_for
from tests.rules.steps import labelled

UNBROKEN = "W" * 60
# Best first: the leaders are named on most pages, so the widest names lead.
NAMES = [
    UNBROKEN,
    "The Extraordinarily Long-Named Society of Gradient Boosters",
    "梯度提升小队",
    "فريق الغابة العشوائية",
    "Случайный лес 🌲",
    "<b>bold</b> & co",
]
PROSE = (
    "## The task\n\nPredict the **cost** $y_i$ of each claim.\n\n$$\\frac1n \\sum_i |y_i - \\hat y_i|$$\n\n"
    "| Column | Meaning |\n| --- | --- |\n| `y` | The cost, in euros |\n\n"
    "```python\nmodel.fit(train.drop(columns='y'), train['y']).predict(test)  # and a comment that runs on and on\n```"
)
ROWS = 300
TRUTH = np.random.default_rng(0).gamma(4, 25, ROWS)
# With a split of its own, since a generated one differs from run to run, and the ranks with it.
SOLUTION = labelled(TRUTH.round(2), public=range(0, ROWS, 3))


def table(values):
    return "id,y\n" + "".join(f"{row},{value:.2f}\n" for row, value in enumerate(values))


def build_showroom():
    admin, judge = make_user("admin", admin=True), make_user("judge")
    competitor = make_user("a_competitor_with_a_remarkably_long_user_name")
    source = "def score(solution, submission, row_id_column_name):\n    return 1.0\n"
    save_custom_metric(admin, CustomMetric(name="cost", title="Business cost", source=source))
    title = "Claims challenge of the International Association for Statistics in Insurance, 保险理赔挑战赛"
    hosts = {
        "open": _busy(admin, competitor, "open", title, crowd=12),
        "closed": _busy(admin, competitor, "closed", "Awaiting the judges", crowd=0),
        "revealed": _busy(admin, competitor, "revealed", "Last year's challenge", crowd=55),
        "empty": make_competition(organizer=admin, slug="empty", title=UNBROKEN, tagline=UNBROKEN, access="approval"),
        "draft": make_competition(None, organizer=admin, slug="draft", title="Draft"),
    }
    tomorrow = timezone.now() + timedelta(days=1)
    make_competition(organizer=admin, slug="upcoming", title="Upcoming", starts_at=tomorrow)
    for host in hosts.values():
        staff.add_staff(host, "judge", "judge")
    joining.join(viewer_for(hosts["empty"], make_user("hopeful")), accept_rules=True)
    event_tracks.add_track(hosts["open"], events.create_event(admin, title="Festival", description=PROSE))
    lifecycle.close(hosts["closed"])
    lifecycle.close(hosts["revealed"])
    reveal(hosts["revealed"])
    rulings.disqualify(hosts["revealed"], hosts["revealed"].competition.teams.last().pk, "Two accounts.")
    run_workers()
    for analysis in Analysis.objects.all():
        work_on(analysis.pk)
    return SimpleNamespace(admin=admin, judge=judge, competitor=competitor, hosts=hosts)


def _busy(admin, competitor, slug, title, crowd):
    random = np.random.default_rng(crowd)
    texts = {
        "title": title,
        "tagline": "How much will each claim cost?",
        "overview": PROSE,
        "rules": "No outside data.",
    }
    host = make_competition(SOLUTION, organizer=admin, slug=slug, daily_limit=20, **texts)
    header = ",".join(f"feature_{number}" for number in range(40))
    for name, first, label in (("train.csv", 1000, ",y"), ("test.csv", 0, "")):
        cells = random.integers(1000, size=(ROWS, 40 + bool(label)))
        lines = "".join(f"{first + number},{','.join(map(str, row))}\n" for number, row in enumerate(cells))
        data_files.add_file(host, upload(f"id,{header}{label}\n{lines}", name))
    data_files.add_file(host, upload("notes", f"{UNBROKEN}.txt"))
    intake.submit_trial(host, upload(table(np.full(ROWS, 100))), benchmark="Always 100")

    def guess(noise):
        return table(TRUTH + random.normal(0, noise, ROWS))

    own = viewer_for(host, competitor)
    joining.join(own, accept_rules=True)
    for number, noise in enumerate((40, 30, 33, 22, 21)):
        submit(own, text=guess(noise), description=f"Model {number}", cv_score=noise * 0.8)
    submit(own, text=f"id,y\n1,NA\n1,2\n{UNBROKEN},3\n", description=UNBROKEN)
    rivals = [join(host, team_name=name) for name in [*NAMES, *(f"Team {number}" for number in range(crowd))]]
    for number, rival in enumerate(rivals):
        submit(rival, text=guess(5 + 5 * number if number < 3 else 20 + number / 4))
    copied = guess(35)
    for rival in rivals[:2]:
        submit(rival, text=copied)
        teams.update_team(rival, looking=True, pitch="Strong on features, and looking for someone who can tune.")
    merges.invite(rivals[0], competitor.username)

    announcements.announce(host, UNBROKEN, UNBROKEN)
    announcements.announce(host, "The data has a new column", "See the **Data** tab.")
    topic = posting.start_topic(own, f"A baseline, from {NAMES[1]}", PROSE)
    posting.reply(rivals[3], topic.pk, "شكرا، هذا مفيد جدا")
    posting.start_topic(rivals[0], UNBROKEN, UNBROKEN)
    rubric.add_criterion(host, "Clarity", 10)
    rubric.add_criterion(host, UNBROKEN, 5, UNBROKEN)
    handing_in.save_writeup(own, title="How we did it", body=PROSE)
    enclosures = {"links": [f"https://example.org/{UNBROKEN}"], "file": upload("notes", f"{UNBROKEN}.txt")}
    handing_in.save_writeup(rivals[0], title=UNBROKEN, body=UNBROKEN, **enclosures)
    awards.give_award(host, own.team_id, "Best write-up", "For a clear account of what failed.")
    awards.give_award(host, rivals[0].team_id, UNBROKEN, UNBROKEN)
    return host
