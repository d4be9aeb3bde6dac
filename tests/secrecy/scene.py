"""A competition with something of every kind in it. Every text that a user could choose is hostile."""

import random
from datetime import timedelta

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.test import Client
from django.utils import timezone

from accounts import pictures, tokens
from accounts.models import Site
from accounts.passwords import password_link
from community import announcements, awards, handing_in, marking, posting, rubric
from competitions import banners, data_files, events, joining, lifecycle, metrics, staff, teams
from competitions.models import Admission, Competition, CustomMetric
from leaderboard import reveal
from leaderboard.analysis import schedule, work
from leaderboard.analysis.models import Analysis
from notifications import mail
from submissions import event_tracks, from_table, intake, merges, picks, rulings, tickets
from tests.builders import make_competition, make_user, run_workers, upload, viewer_for
from tests.secrecy.doors import PEOPLE, TOKENS
from tests.secrecy.sandbox import reseed

HOSTILE = "=1+1\"'></script><x-evil onx=1>;=2"
HOSTILE_FILE_NAME = "=1+1\"'><x-evil onx=1>;\r\nX-Evil: é.html"
HOSTILE_MARKDOWN = f"""{HOSTILE}

<script>alert(1)</script> </textarea><img src=x onerror=alert(1)> <x-evil hx-get="/"></x-evil>

[a](javascript:alert(1)) [b](data:text/html,x) ![c](https://example.org/c.png) [d](/ "\\"><x-evil>") $</span><x-evil>$

```"><x-evil onx=1>
</code><x-evil>
```
"""
PICTURE = b"\x89PNG\r\n<x-evil>"
ROWS = range(60)
PRIVATE_ROWS = ROWS[1::2]
# What each stored file alone holds.
MARKS = {"data": "70707.5", "submission": "mark-of-the-submission", "attachment": "mark-of-the-attachment"}
SOURCE = "def score(solution, submission, row_id_column_name):\n    return 0.0\n"


def labels(private_seed):
    """Three classes. The seed changes the private rows alone, and with them which class is the commonest."""
    public, private = random.Random(0), random.Random(private_seed)
    favoured = [0, 1, 2, *[private_seed % 3] * 3]
    return [private.choice(favoured) if row in PRIVATE_ROWS else public.randrange(3) for row in ROWS]


def solution_of(truth):
    usage = ("Private" if row in PRIVATE_ROWS else "Public" for row in ROWS)
    return "id,y,Usage\n" + "".join(f"{row},{y},{split}\n" for row, y, split in zip(ROWS, truth, usage, strict=True))


def guesses(seed, note=""):
    chance = random.Random(f"guesses {seed}")
    return "id,y,<x-evil>\n" + "".join(f"{row},{chance.randrange(3)},{note}\n" for row in ROWS)


TABLE = "id,x,<x-evil>,y\n" + "".join(
    f"{100 + row},{MARKS['data']},<x-evil>{row % 2},{row * row % 7}\n" for row in ROWS
)
TEST_ROWS = "id,x,<x-evil>\n" + "".join(f"{row},{row % 5},<x-evil>{row % 2}\n" for row in ROWS)


class Scene:
    """`scene[name]` is the thing that a parameter of that name refers to."""

    def __init__(self, clock, truth=None, metric_source=SOURCE, **settings):
        self.clock, self.solution, self.things = clock, solution_of(truth or labels(1)), {}
        self._make_people()
        self._make_competition(metric_source, {"metric": "rmse"} | settings)
        self._make_teams()
        self._make_talk()
        self._make_submissions()

    def __getitem__(self, name):
        return self.things[name] if name in self.things else getattr(self, name)()

    def later(self, minutes=1):
        self.clock.shift(timedelta(minutes=minutes))
        reseed()
        for viewer in (self.host, self.judge, self.competitor, self.rival, self.third):
            viewer.competition.refresh_from_db()

    def work(self):
        """All that the workers and the scheduler would do by now."""
        self.later()
        run_workers()
        schedule.sweep()
        for analysis_id in Analysis.objects.exclude(due_at=None).values_list("pk", flat=True):
            work.work_on(analysis_id)
        mail.send_due()
        self.later()

    def send(self, viewer, text):
        self.later(7)
        return intake.submit(viewer, upload(text, HOSTILE_FILE_NAME), description=HOSTILE, cv_score=len(text) / 1000)

    def move_to(self, state):
        """The states before the opening are reached backwards, so that there is something to keep from people."""
        row = Competition.objects.filter(pk=self.host.competition.pk)
        if state == "draft":
            row.update(launched_at=None)
        if state == "scheduled":
            row.update(starts_at=timezone.now() + timedelta(days=1))
        if state in ("closed", "revealed") and not self.host.competition.has_ended:
            lifecycle.close(self.host)
            self.work()
        if state == "revealed":
            reveal.reveal(self.judge)
        self.work()
        assert self.host.competition.state == state

    def reference(self):
        return from_table.upload_table(self.host.user, upload(TABLE, HOSTILE_FILE_NAME)).reference

    def empty_ticket(self):
        """Those who may not submit just now have no ticket to send."""
        self.competitor.competition.refresh_from_db()
        if not self.competitor.competition.has_started:
            return "none"
        return tickets.issue(self.competitor, HOSTILE_FILE_NAME, len(guesses(0)))

    def filled_ticket(self):
        if (ticket := self.empty_ticket()) != "none":
            tickets.keep_file(tickets.open_for_upload(ticket), upload(guesses(0)))
        return ticket

    def _make_people(self):
        names = (*PEOPLE[1:], "teammate", "applicant", "third")
        self.users = {name: make_user(name, organizer=name == "organizer", admin=name == "admin") for name in names}
        self.sessions, self.tokens = {}, {}
        for name, user in self.users.items():
            EmailAddress.objects.create(user=user, email=f"{name}@example.org", verified=True, primary=True)
        for role in PEOPLE[1:]:
            browser = Client()
            browser.force_login(self.users[role])
            self.sessions[role] = browser.session.session_key
            self.tokens[role] = tokens.create_token(self.users[role], HOSTILE)[1]
        for role in TOKENS:
            self.tokens[role] = tokens.create_token(self.users[role.partition("'")[0]], HOSTILE, "submit")[1]
        Site.change(name=HOSTILE)
        pictures.set_logo(self.users["admin"], upload(PICTURE))
        *_, uid, token, _ = password_link(self.users["applicant"]).split("/")
        self.things |= {"uidb64": uid, "token": token, "uidb36": "1", "key": "wrong", "secret": "wrong"}
        unconfirmed = EmailAddress.objects.create(user=self.users["applicant"], email="second@example.org")
        self.things["confirmation"] = EmailConfirmationHMAC(unconfirmed).key
        self.things |= {"user_id": self.users["teammate"].pk, "token_id": self.users["competitor"].tokens.first().pk}

    def _make_competition(self, metric_source, settings):
        for name, source in {"own": metric_source, "spare": f"# {HOSTILE}</textarea>\n{SOURCE}"}.items():
            metric = CustomMetric(name=name, title=HOSTILE, description=HOSTILE, source=source)
            metrics.save_custom_metric(self.users["admin"], metric)
        texts = {"title": HOSTILE, "tagline": HOSTILE, "overview": HOSTILE_MARKDOWN, "rules": HOSTILE_MARKDOWN}
        host = self.host = make_competition(
            self.solution, False, self.users["organizer"], slug="contest", daily_limit=20, **texts, **settings
        )
        for name, text in {"train.csv": TABLE, "test.csv": TEST_ROWS, HOSTILE_FILE_NAME: "<x-evil>"}.items():
            data_files.add_file(host, upload(text, name))
        banners.set_banner(host, upload(PICTURE))
        lifecycle.launch(host)
        event = events.create_event(host.user, title=HOSTILE, slug="festival", description=HOSTILE_MARKDOWN)
        event_tracks.add_track(host, event)
        staff.add_staff(host, "judge", "judge")
        self.judge = viewer_for(host, self.users["judge"])
        competition = host.competition
        competition.admissions.create(
            user=self.users["applicant"], status=Admission.Status.REQUESTED, team_name=HOSTILE
        )
        self.things |= {"slug": competition.slug, "competition_id": competition.pk, "join_code": competition.join_code}
        self.things |= {"event": event.slug, "event_slug": event.slug}

    def _make_teams(self):
        members = [viewer_for(self.host, self.users[name]) for name in ("competitor", "rival", "third", "teammate")]
        self.competitor, self.rival, self.third, teammate = members
        for number, viewer in enumerate(members):
            joining.join(viewer, accept_rules=True, team_name=f"{HOSTILE}{number}")
            teams.update_team(viewer, looking=True, pitch=HOSTILE)
            attachment = upload(MARKS["attachment"] if viewer is self.competitor else "<x-evil>", HOSTILE_FILE_NAME)
            links = ['https://example.org/"><x-evil>']
            handing_in.save_writeup(viewer, title=HOSTILE, body=HOSTILE_MARKDOWN, links=links, file=attachment)
        merges.accept_invitation(teammate, merges.invite(self.competitor, "teammate").pk)
        team = self.competitor.team()
        self.things |= {
            "team_id": team.pk,
            "writeup_version": team.writeups.get(set_aside=False).version,
            "invite_code": self.third.team().invite_code,
            "invitation_id": merges.invite(self.rival, "competitor").pk,
            "writeup_id": team.writeups.get(set_aside=True).pk,
            "attachment_id": team.writeups.get(set_aside=False).attachment.pk,
        }

    def _make_talk(self):
        topic = posting.start_topic(self.competitor, HOSTILE, HOSTILE_MARKDOWN)
        posting.reply(self.rival, topic.pk, HOSTILE_MARKDOWN)
        criterion = rubric.add_criterion(self.host, HOSTILE, 10, HOSTILE)
        marking.give_marks(self.judge, self["team_id"], {criterion.pk: 7}, HOSTILE)
        self.things |= {
            "topic_id": topic.pk,
            "post_id": topic.pk,
            "criterion_id": criterion.pk,
            "announcement_id": announcements.announce(self.host, HOSTILE, HOSTILE_MARKDOWN).pk,
            "award_id": awards.give_award(self.judge, self["team_id"], HOSTILE, HOSTILE).pk,
        }

    def _make_submissions(self):
        self.submission = self.send(self.competitor, guesses(1, MARKS["submission"]))
        others = [self.send(viewer, guesses(seed)) for seed, viewer in enumerate([self.competitor] * 3, 2)]
        self.rivals = [self.send(viewer, guesses(seed)) for seed, viewer in enumerate([self.rival] * 3, 5)]
        self.send(self.third, guesses(5))  # A copy, for the judges' flags.
        self.send(self.competitor, "id,y\n0,<x-evil>\n<x-evil>,1\n")
        intake.submit_trial(self.host, upload(guesses(9), HOSTILE_FILE_NAME), benchmark=HOSTILE)
        self.work()
        picks.set_pick(self.competitor, self.submission.pk, True)
        rulings.invalidate(self.judge, others[0].pk, HOSTILE)
        self.things["submission_id"] = self.submission.pk
        self.work()

    def download_link(self):
        """The signed part of an address that the Kaggle adapter gave to the judge."""
        reply = Client().post(
            "/api/v1/competitions.CompetitionApiService/DownloadDataFile",
            {"competitionName": self["slug"], "fileName": "test.csv"},
            content_type="application/json",
            headers={"Authorization": f"Bearer {self.tokens['judge']}"},
        )
        return reply["Location"].split("/")[-2]

    def erase(self):
        """Leave the site as if the competition had never been there."""
        Competition.objects.filter(pk=self["competition_id"]).delete()
        self.host.user.events.all().delete()
