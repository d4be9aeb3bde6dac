"""What a competition asks for, as far as a competitor may know it."""

from dataclasses import dataclass

from competitions import data_files, solutions
from competitions.models import Competition
from competitions.viewer import Viewer
from podium.starter.pairing import Pair, find_pair, no_notebook
from podium.starter.recipes import SCORES, Recipe
from podium.starter.tables import table_in
from scoring import METRICS


@dataclass(frozen=True)
class Task:
    competition: Competition
    recipe: Recipe
    pair: Pair
    id_column: str
    # The labels that a submission may use, in their order, where they are known.
    labels: list[str] | None
    # The column by which the metric weighs rows, as the solution names it.
    weight_column: str | None


def find_task(viewer: Viewer) -> Task:
    """Refuses whoever may not have the data, and says why a competition can have no notebook."""
    competition = viewer.competition
    files = data_files.files_for(viewer).exclude(data_files.WITHHELD).filter(is_sample=False)
    facts = solutions.public_facts(competition)
    if facts is None:
        raise no_notebook("it has no solution yet, so the form of a submission is unknown.")
    if competition.metric not in METRICS:
        raise no_notebook("its metric is this site's own, which a notebook cannot compute.")
    if competition.metric not in SCORES:
        raise no_notebook("its answers are free text, which a model for tables cannot write.")
    id_column, *columns = facts["submission_columns"]
    metric = METRICS[competition.metric]
    recipe = Recipe(metric, metric.check_params(competition.metric_params), columns)
    pair = find_pair(list(filter(None, map(table_in, files))), id_column, columns, recipe.kind == "probabilities")
    labels = (pair.answers.labels or columns) if recipe.kind == "probabilities" else facts["labels"]
    return Task(competition, recipe, pair, id_column, labels, facts["weight_column"])
