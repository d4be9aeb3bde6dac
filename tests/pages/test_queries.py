"""A page with longer lists takes no more queries."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.tokens import create_token
from community import announcements, awards, handing_in, marking, posting, rubric
from competitions import data_files, events, joining, lifecycle, staff, teams
from leaderboard import reveal
from leaderboard.analysis.models import Analysis
from leaderboard.analysis.work import work_on
from podium.page_cache import rendered_pages
from submissions import event_tracks, intake, merges
from tests.builders import make_competition, make_user, predictions, run_workers, submit, upload, viewer_for

pytestmark = pytest.mark.django_db

COMPETITOR_PAGES = (
    *("/", "/account/", "/notifications/", "/people/{name}/", "/events/{event}/", "", "data/", "team/", "submit/"),
    *("leaderboard/", "leaderboard/?q=user", "projector/", "discussion/", "discussion/{topic}/", "announcements/"),
)
ORGANIZER_PAGES = (
    *("/site/", "/site/people/", "desk/", "desk/log/", "desk/data/", "desk/trials/", "desk/teams/", "desk/access/"),
    *("desk/submissions/", "desk/announcements/", "judging/", "judging/flags/", "judging/writeups/"),
)
FINAL_PAGES = ("leaderboard/", "leaderboard/shake-up/", "writeups/", "judging/compare/", "/people/{name}/")


def apply(host):
    applicant = viewer_for(host, make_user())
    joining.join(applicant, accept_rules=True)
    return applicant.user


def admit(host):
    user = apply(host)
    joining.decide_request(host, user.username, approve=True)
    return viewer_for(host, user)


def add_one_of_everything(host, ada, event, topic, score):
    apply(host)
    rival = admit(host)
    teams.update_team(rival, looking=True)
    merges.invite(rival, ada.user.username)
    merges.invite(ada, admit(host).user.username)
    for viewer in (rival, ada):
        submit(viewer, score, score)
    intake.submit_trial(host, upload(predictions(score, score)), benchmark=f"Baseline {score}")
    posting.vote(ada, posting.reply(rival, topic.pk, "So do I.").pk, up=True)
    posting.start_topic(rival, "A question", "Why?")
    announcements.announce(host, "News")
    handing_in.save_writeup(rival, title="Our way", body="Trees.")
    rubric.add_criterion(host, f"Criterion {score}", 10)
    marking.give_marks(host, rival.team_id, {criterion.pk: 1 for criterion in rubric.criteria_for(host)})
    awards.give_award(host, rival.team_id, "Clearest")
    create_token(ada.user, "another")
    staff.add_staff(host, make_user().username, "judge")
    data_files.add_file(host, upload("x\n1\n", f"{rival.user}.csv"))
    event_tracks.add_track(make_competition(organizer=host.user), event)
    joining.join(viewer_for(make_competition(), ada.user), accept_rules=True)


def measure(viewer, pages, names):
    """Each page's number of queries and of tags or lines, with nothing rendered beforehand."""
    run_workers()
    work_on(Analysis.objects.get(competition=viewer.competition).pk)
    client, found = Client(), {}
    client.force_login(viewer.user)
    for page in pages:
        path = ("" if page.startswith("/") else viewer.competition.get_absolute_url()) + page.format(**names)
        client.get(path)
        rendered_pages.cache_clear()
        with CaptureQueriesContext(connection) as queries:
            response = client.get(path)
        assert response.status_code == 200, path
        found[page] = len(queries), response.text.count("<") + response.text.count("\n")
    return found


def survey(size):
    host = make_competition(access="approval", final_picks=1, organizer=make_user(admin=True))
    ada, event = admit(host), events.create_event(host.user, title="Event")
    topic = posting.start_topic(ada, "I wonder", "About the data.")
    for score in range(1, size + 1):
        add_one_of_everything(host, ada, event, topic, score)
    names = {"name": ada.user.username, "event": event.slug, "topic": topic.pk}
    running = measure(ada, COMPETITOR_PAGES, names) | measure(host, ORGANIZER_PAGES, names)
    lifecycle.close(host)
    reveal.reveal(host)
    return running | {f"final {page}": it for page, it in measure(ada, FINAL_PAGES, names).items()}


def test_list_pages_make_a_fixed_number_of_queries():
    short, long = survey(2), survey(4)
    assert [page for page in long if long[page][0] > short[page][0]] == []
    assert [page for page in long if long[page][1] <= short[page][1]] == [], "These lists did not grow."
