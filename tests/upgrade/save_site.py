"""Save a small site for later releases to open: `python -m tests.upgrade.save_site 1.2.0`.

Name the release in test_saved_sites.py too. Never replace the files of one that is out.
"""

import json
import sys
from pathlib import Path

from tests.services import RunningSite, wait_for
from tests.upgrade.visits import PASSWORD, Visits, predictions

SITES = Path(__file__).parent / "sites"
SOLUTION = "id,y,Usage\n" + "".join(f"r{row:03},{row},{('Public', 'Private')[row % 2]}\n" for row in range(40))
CUSTOM_MAE = (
    "def score(solution, submission, row_id_column_name):\n    return (solution.y - submission.y).abs().mean()\n"
)
COMPETITIONS = {"finished": {"metric": "mae"}, "running": {"metric": "own_mae", "guarded": True, "guard_step": 0.5}}
LOOKED_AT = {
    "host": ["", "audit-log/", "teams/", "staff/", "solution/", "submissions/", "rubric/", "exports/members/"],
    "first": [
        *("team/", "submissions/", "leaderboard/", "files/", "files/train.csv/download/", "banner/"),
        *("topics/", "announcements/", "team/writeup/"),
    ],
}


def play(visits, slug, settings):
    def do(who, path, method="POST", file=None, **fields):
        body = {"files": {"file": file}} if file else {"json": fields}
        return visits.call(who, method, f"competitions/{slug}/{path}", **body)

    dates = {"starts_at": "2020-01-01T00:00", "ends_at": "2199-01-01T00:00", "time_zone": "Asia/Tokyo"}
    draft = {"slug": slug, "title": f"Größe {slug}", "overview": "$x^2$", "access": "open", **dates, **settings}
    visits.call("host", "POST", "competitions/", json=draft)
    # An ignored label of its own, or the running one would stop late scoring on the finished one.
    do("host", "solution/", "PUT", ("solution.csv", f"{SOLUTION}r040,{len(slug)},Ignored\n"))
    do("host", "files/", file=("train.csv", "id,x,y\nr100,1,5\nr101,2,7\n"))
    do("host", "banner/", "PUT", ("banner.jpg", b"\xff\xd8\xff"))
    do("host", "launch/")
    for miss, name in enumerate(("first", "second", "third"), 2):
        team = do(name, "join/", accept_rules=True, team_name=f"队 {name}").json()
        visits.submit(name, slug, predictions(miss))
    visits.submit("first", slug, "id,y\n")
    visits.call(
        "first", "PATCH", f"submissions/{visits.submit('first', slug, predictions(9))['id']}/", json={"final": True}
    )
    do("second", f"invitations/{do('first', 'invitations/', username='second').json()['id']}/accept/")
    do("host", "announcements/", title="Welcome")
    do("first", "topics/", title="A baseline", body="Use the mean.")
    do("first", "team/writeup/", "PUT", title="Our way", body="We guessed.")
    do("first", "team/writeup/attachment/", "PUT", ("notes.txt", "notes"))
    do("host", "rubric/", title="Clarity", max_points=5)
    do("host", "awards/", team_id=team["id"], title="Persistence")


def save(release):
    with RunningSite() as site:
        accounts = [site.adduser("host", admin=True), *site.addusers("first", "second", "third")]
        visits = Visits(site, {account.username: account.token for account in accounts})
        visits.fill_in(accounts[1].link, new_password1=PASSWORD, new_password2=PASSWORD)
        metric = {"name": "own_mae", "title": "Own MAE", "higher_is_better": False, "source": CUSTOM_MAE}
        visits.call("host", "POST", "site/metrics/", json=metric)
        for slug, settings in COMPETITIONS.items():
            play(visits, slug, settings)
        for step in ("close", "reveal"):
            visits.call("host", "POST", f"competitions/finished/{step}/")
        final = "competitions/finished/leaderboard/?board=private"
        wait_for(lambda: visits.read("first", final)["results"][0]["rank_low"])
        paths = [
            *(
                (who, f"competitions/{slug}/{path}")
                for slug in COMPETITIONS
                for who, own in LOOKED_AT.items()
                for path in own
            ),
            *(("first", path) for path in (final, "competitions/finished/awards/", "me/notifications/")),
            *(("first", path) for path in ("submissions/1/download/", "competitions/finished/attachments/1/")),
        ]
        notes = {"tokens": visits.tokens, "replies": [[who, path, visits.read(who, path)] for who, path in paths]}
        (SITES / f"{release}.json").write_text(json.dumps(notes, ensure_ascii=False) + "\n")
        site.run("backup", SITES / f"{release}.zip")


if __name__ == "__main__":
    save(sys.argv[1])
