"""Groups of submissions from different teams whose predictions are the same, or nearly so."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from competitions import solutions
from competitions.models import Competition
from leaderboard.analysis import field
from leaderboard.analysis.models import Part
from scoring.resemblance import Sketch
from scoring.resemblance_search import near_pairs
from submissions.picks import scored_entries

# Each team's earliest submission in a group, by the team's id.
Group = dict[int, int]


@dataclass(frozen=True)
class Copies:
    identical: list[Group]
    near: list[Group]
    # Submissions that have been compared by their bytes alone so far.
    waiting: int


def find_copies(competition: Competition) -> Copies:
    kept = solutions.in_force(competition).extracts.filter(part=Part.SKETCH).values_list("sha256", "data")
    sketches = {sha256: Sketch.from_bytes(bytes(data)) if data else None for sha256, data in kept}

    def sketch_of(sha256: str) -> Sketch:
        return sketches.get(sha256) or Sketch(sha256.encode(), constant=False, probes=b"")

    baselines = {sketch_of(file.sha256) for file in field.baselines(competition)}
    senders: dict[Sketch, Group] = defaultdict(dict)
    waiting = 0
    entries = scored_entries(competition).order_by("received_at", "id")
    for pk, team_id, sha256 in entries.values_list("pk", "team", "sha256"):
        waiting += sha256 not in sketches
        sketch = sketch_of(sha256)
        if not sketch.constant and sketch not in baselines:
            senders[sketch].setdefault(team_id, pk)
    probed = [sketch for sketch in senders if sketch.probes]
    pairs = near_pairs([sketch.probes for sketch in probed], [sketch.probes for sketch in baselines])
    groups = [senders[sketch] for sketch in probed]
    across_teams = (pair for pair in pairs if groups[pair[0]].keys() != groups[pair[1]].keys())
    near = [
        {team_id: pk for place in sorted(places, reverse=True) for team_id, pk in groups[place].items()}
        for places in _connected(across_teams)
    ]
    return Copies([group for group in senders.values() if len(group) > 1], near, waiting)


def _connected(pairs: Iterable[tuple[int, int]]) -> Iterator[set[int]]:
    neighbours = defaultdict(list)
    for one, other in pairs:
        neighbours[one].append(other)
        neighbours[other].append(one)
    while neighbours:
        group, unvisited = set(), [next(iter(neighbours))]
        while unvisited:
            group.add(place := unvisited.pop())
            unvisited += neighbours.pop(place, [])
        yield group
