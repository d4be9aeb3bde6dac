"""The first page, the last page and "my rank", on a small board and on a huge one."""

from collections import defaultdict
from statistics import median

from benchmarks.client import Client
from benchmarks.contests import KAGGLE_SUBMISSIONS, KAGGLE_TEAMS, Contest, Headers
from benchmarks.deployments import Site
from benchmarks.report import report

SIZES = {100: 2000, 10 * KAGGLE_TEAMS: 10 * KAGGLE_SUBMISSIONS}
ROUNDS = 15
LIMIT = 1.5


async def requests_for(client: Client, contest: Contest, teams: int) -> dict[str, tuple[str, Headers]]:
    """As the worst-placed player asks. The last page is the last full one, so both boards send 50 rows."""
    rows = (await client.get(f"{contest.api}leaderboard/?page_size=100000")).json["results"]
    ranks = {row["team_id"]: row["rank"] for row in rows}
    player, last = max(contest.players, key=lambda player: ranks[player.team]), teams // 50
    return {
        "JSON, first page": (f"{contest.api}leaderboard/", player.api),
        "JSON, last page": (f"{contest.api}leaderboard/?page={last}", player.api),
        "JSON, my rank": (f"{contest.api}leaderboard/mine/", player.api),
        "HTML, first page with my rank": (f"{contest.pages}leaderboard/", player.browser),
        "HTML, last page with my rank": (f"{contest.pages}leaderboard/?page={last}", player.browser),
    }


async def run(site: Site) -> None:
    contests = {teams: Contest(site, teams, submissions) for teams, submissions in SIZES.items()}
    async with Client(site) as client:
        asked = {teams: await requests_for(client, contest, teams) for teams, contest in contests.items()}
        for name in asked[100]:
            times = defaultdict(list)
            for number in range(ROUNDS):
                for teams, contest in contests.items():
                    await client.submit(contest, contest.players[number], contest.entries[number].read_bytes())
                    for state in ("after a score", "again"):
                        times[state, teams].append((await client.get(*asked[teams][name])).seconds)
            for state in ("after a score", "again"):
                small, huge = (median(times[state, teams]) for teams in SIZES)
                figure = f"{small * 1e3:5.1f} ms at 100 teams, {huge * 1e3:5.1f} ms at 17,640: {huge / small:.2f}"
                report(f"{name}, {state}", figure, huge / small <= LIMIT)
