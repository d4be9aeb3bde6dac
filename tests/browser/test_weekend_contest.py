"""A weekend contest with a beginner and an expert track, whose winners are announced weeks later."""

from datetime import UTC, datetime

import time_machine

from leaderboard.reveal import reveal_when_due
from tests.browser.people import text_file
from tests.builders import SOLUTION, make_user, predictions

FRIDAY_NOON = datetime(2031, 3, 7, 12, tzinfo=UTC)
BEGINNER, EXPERT = "/competitions/beginner/", "/competitions/expert/"


def test_two_tracks_share_a_solution_and_a_scheduled_reveal(site_in_process, visit):
    def send(person, public, private):
        return person.submit(text_file(predictions(public, private))).inner_text()

    with time_machine.travel(FRIDAY_NOON) as clock:
        organizer = visit(site_in_process, timezone_id="Europe/Berlin").sign_in(make_user("chair", organizer=True))
        organizer.go("/events/new/")
        organizer.fill(title="Pricing weekend", description="Two tracks, **one** question.")
        organizer.press("Save the event")
        for title, data in {"Beginner": "id,hint\n1,a\n", "Expert": "id,raw\n1,b\n"}.items():
            organizer.go("/competitions/new/")
            organizer.fill(title=title, metric="mae", starts_at="2031-03-07T18:00", ends_at="2031-03-09T18:00")
            organizer.press("Create the draft")
            organizer.choose(text_file(SOLUTION))
            organizer.press("Save the solution")
            organizer.follow("Data files")
            organizer.choose(text_file(data, f"{title.lower()}.csv"))
            organizer.press("Upload")
            organizer.follow("Settings")
            organizer.fill(reveal_at="2031-04-04T10:00")
            organizer.press("Save the settings")
            organizer.follow("Dashboard")
            organizer.press("Launch")
            organizer.go("/events/pricing-weekend/")
            organizer.press("Add as a track")
        link = organizer.page.locator("#join-link").inner_text()

        novice, friend, veteran = (visit(site_in_process).sign_up(name) for name in ("novice", "friend", "veteran"))
        assert novice.go("/events/pricing-weekend/").status == 404
        for person, track in ((novice, BEGINNER), (friend, BEGINNER), (veteran, EXPERT)):
            person.go(link)
            person.join(track)
        novice.sees("The data is released")
        novice.go(EXPERT + "join/")
        novice.sees("one track each")

        clock.move_to(datetime(2031, 3, 8, 9, tzinfo=UTC))
        novice.go(BEGINNER + "data/")
        novice.sees("beginner.csv")
        assert novice.go(EXPERT + "data/files/expert.csv").status == 403
        novice.go(BEGINNER)
        for public, private in ((1, 9), (2, 8), (3, 0.5)):
            send(novice, public, private)
        novice.page.locator("#history tr", has_text="3.00000").get_by_role("button", name="Pick").click()
        novice.sees("Picked")
        send(friend, 4, 4)
        send(veteran, 0.25, 0.75)

        novice.follow("Team")
        novice.fill(username="friend")
        novice.press("Invite")
        novice.sees("4 together; one team could have made 10")
        novice.press("Send the invitation")
        friend.go("/notifications/")
        friend.follow("Beginner: “novice” invites you.")
        friend.press("Accept")
        friend.follow("Leaderboard")
        assert friend.board() == [("novice", "1.00000")]

        clock.move_to(datetime(2031, 3, 10, 9, tzinfo=UTC))
        novice.go(BEGINNER)
        assert "Your rank" not in send(novice, 0, 0)
        clock.move_to(datetime(2031, 4, 4, 7, 59, tzinfo=UTC))
        reveal_when_due()
        audience = visit(site_in_process)
        audience.go(link)
        assert audience.go(BEGINNER + "leaderboard/?board=private").status == 403
        clock.move_to(datetime(2031, 4, 4, 8, 0, 1, tzinfo=UTC))  # Ten o'clock in Berlin, on summer time by now.
        reveal_when_due()
        for track, winner in {BEGINNER: ("novice", "0.50000"), EXPERT: ("veteran", "0.75000")}.items():
            audience.go(track + "leaderboard/")
            assert audience.board() == [winner]
