"""Generated competitions, scored by AUC, and the people in them."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.deployments import Site
from benchmarks.scoring import make_columns, make_ids, write_csv, write_solution

KAGGLE_TEAMS, KAGGLE_SUBMISSIONS = 1764, 36_000
CSRF = "b" * 32
Headers = dict[str, str]


@dataclass(frozen=True)
class Person:
    name: str
    session: str
    token: str
    team: int | None = None

    @property
    def api(self) -> Headers:
        return {"Authorization": f"Bearer {self.token}"}

    @property
    def browser(self) -> Headers:
        return {"Cookie": f"sessionid={self.session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}


class Contest:
    def __init__(
        self, site: Site, teams: int, submissions: int, rows: int = 1000, ids: str = "integer", files: int = 50
    ) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=site.folder))
        self._random = np.random.default_rng(rows)
        self._ids = make_ids(ids, rows, self._random)
        truth, predicted = make_columns("auc", rows, self._random)
        self._chance = predicted["target"]
        self.solution = write_solution(self.folder / "solution.csv", self._ids, truth, self._random)
        features = {f"x{number}": self._random.random(rows) for number in range(5)}
        write_csv(self.folder / "train.csv", {"row": np.arange(rows) + 10**9, **features})
        self.entries = [self.new_entry(f"entry-{number}.csv") for number in range(files)]
        seeded = json.loads(site.run("seed", self.folder, teams, submissions).stdout)
        self.slug, self.code, self.host = seeded["slug"], seeded["code"], Person(**seeded["host"])
        self.players = [Person(**player) for player in seeded["players"]]
        self.pages, self.api = f"/competitions/{self.slug}/", f"/api/v1/competitions/{self.slug}/"
        site.settle()

    def new_entry(self, name: str, shuffled: bool = False) -> Path:
        rows = len(self._chance)
        predicted = self._chance + self._random.normal(0, self._random.uniform(0.02, 0.3), rows)
        order = self._random.permutation(rows) if shuffled else None
        return write_csv(self.folder / name, {"id": self._ids, "target": predicted}, order)
