"""A whole competition on real data over REST, with PostgreSQL, Redis and real workers."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.remote import Remote, expected_outcomes, zone_at_noon
from tests.services import wait_for

DAILY_LIMIT = 2


@pytest.mark.slow
def test_house_prices_from_launch_to_reveal(shared_data, start_site, postgres_url, redis_url):
    folder = shared_data / "house-prices"
    expected = expected_outcomes(folder)
    scored = [name for name, row in expected.items() if row["outcome"] == "score"]
    refused = [name for name, row in expected.items() if row["outcome"] == "refuse"]
    site = start_site(DATABASE_URL=postgres_url, REDIS_URL=redis_url)
    host = Remote(site, site.adduser("host", organizer=True), "houses")
    judge, *players = (
        Remote(site, it, "houses") for it in site.addusers("judge", *(f"p{n}" for n in range(len(scored))))
    )
    data = [folder / name for name in ("train.csv", "test.csv", "sample_submission.csv")]
    launched = host.launch("rmsle", folder / "solution.csv", *data, daily_limit=DAILY_LIMIT, time_zone=zone_at_noon())
    host.call("POST", "./staff/", json={"username": "judge", "role": "judge"})
    teams = dict(zip(scored, players, strict=True))
    for name, player in teams.items():
        player.join(code=launched["join_code"], team_name=name)
    first = players[0]
    assert first.send("GET", "./files/test.csv/download/").content == (folder / "test.csv").read_bytes()

    assert len(refused) > DAILY_LIMIT
    for name in refused:
        outcome = first.outcome(first.upload("POST", "./submissions/", folder / name).json()["id"])
        assert (outcome["status"], bool(outcome["error"])) == ("failed", True)
    assert first.call("GET", "./quota/")["left"] == DAILY_LIMIT

    # Each team sends its file six times at once.
    with ThreadPoolExecutor(18) as pool:
        rush = {
            name: [pool.submit(player.upload, "POST", "./submissions/", folder / name) for _ in range(6)]
            for name, player in teams.items()
        }
    for name, uploads in rush.items():
        replies = [upload.result() for upload in uploads]
        assert sorted(reply.status_code for reply in replies) == [201] * DAILY_LIMIT + [429] * (6 - DAILY_LIMIT)
        for reply in filter(None, replies):
            outcome = teams[name].outcome(reply.json()["id"])
            assert outcome["public_score"] == round(float(expected[name]["public"]), 5)
            assert outcome["private_score"] is None

    def board(split):
        rows = first.call("GET", "./leaderboard/", params={"board": split})["results"]
        return [(row["rank"], row["team"], row["score"], row["entries"]) for row in rows]

    def order(split):
        return sorted(scored, key=lambda name: float(expected[name][split]))

    def expected_board(split):
        ranked = enumerate(order(split), 1)
        return [(rank, name, round(float(expected[name][split]), 5), DAILY_LIMIT) for rank, name in ranked]

    assert board("public") == expected_board("public")
    host.call("POST", "./close/")
    assert first.send("GET", "./leaderboard/?board=private").status_code == 403
    judge.call("POST", "./reveal/")
    assert board("private") == expected_board("private")
    assert board("public") == expected_board("public")
    moves = [row["rank_change"] for row in first.call("GET", "./leaderboard/?board=private")["results"]]
    assert moves == [order("public").index(name) - place for place, name in enumerate(order("private"))]

    def estimated():
        rows = first.call("GET", "./leaderboard/?board=private")["results"]
        return rows[0]["chance_of_first"] is not None and rows

    rows = wait_for(estimated)
    assert all(row["rank_low"] <= row["rank"] <= row["rank_high"] for row in rows)
    assert sum(row["chance_of_first"] for row in rows) == pytest.approx(1, abs=0.02)
    assert not any(player.token in site.log for player in [host, judge, *players])
