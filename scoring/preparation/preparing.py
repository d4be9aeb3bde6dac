"""Holding a plan against a table: all that can be known of the competition before a file is written."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scoring.buffers import positions, take, texts
from scoring.errors import InvalidFile, InvalidMetric
from scoring.files.sheet import is_unnamed
from scoring.metrics.base import Metric
from scoring.preparation import findings
from scoring.preparation.cells import Cells
from scoring.preparation.division import Division, divide, refuse_problems
from scoring.preparation.findings import Finding
from scoring.preparation.giveaways import Giveaway, find_giveaways
from scoring.preparation.plan import ROW_ORDER, InvalidPlan, Plan, check
from scoring.preparation.repeats import repeated_test_rows
from scoring.preparation.source import FEWEST_ROWS, Source
from scoring.problems import count, quote
from scoring.targets.base import Answers, Compiled
from scoring.values.ids import Ids

MOST_LISTED_LABELS = 1000


@dataclass(frozen=True)
class Preparation:
    source: Source
    # With nothing left open.
    plan: Plan
    division: Division
    giveaways: dict[str, Giveaway]
    # The classes to tell the solution of, since its own rows may lack some.
    labels: list[str]
    seed: int

    @property
    def features(self) -> list[str]:
        plan = self.plan
        return [name for name in self.source.columns if name not in (plan.target, plan.id_column, *(plan.drop or ()))]

    @cached_property
    def findings(self) -> list[Finding]:
        """The gravest first."""
        found = [
            *findings.on_giveaways(self.plan, self.giveaways),
            *findings.on_sizes(self.plan, self.division),
            *findings.on_classes(self.division),
            *findings.on_rows(self.source, self.plan, self.division),
            *(Finding("note", note) for note in self.source.notes),
        ]
        if not self.features and self.plan.split != "time":
            found.append(Finding("warning", "No column is left to predict from. Add data files after this step."))
        if repeats := repeated_test_rows(self.source, self.features, self.division):
            cause = (
                f"For {count(repeats, 'test row')}, a training row is the same in every column, the target included."
            )
            found.append(Finding("warning", f"{cause} Remove the repeats from the table, or split by group."))
        if positive := self.plan.metric_params.get("positive"):
            found.append(Finding("note", f"The positive class is {quote(positive)}."))
        return sorted(found, key=lambda finding: ("leak", "warning", "note").index(finding.level))

    @property
    def unconfirmed(self) -> list[Finding]:
        leaks = (finding for finding in self.findings if finding.level == "leak")
        return [finding for finding in leaks if finding.column not in self.plan.confirmed]


def prepare(source: Source, plan: Plan, metric: Metric, seed: int) -> Preparation:
    """The same table, plan and seed always give the same split."""
    check(plan)
    labelled = _labelled(source, plan)
    rows = np.flatnonzero(labelled)
    target = Cells(take(source.columns[plan.target], rows))
    if len(rows) < FEWEST_ROWS:
        cause = f"Only {count(len(rows), 'row')} have a value in {quote(plan.target)}"
        raise InvalidPlan("target", f"{cause}, and it takes at least {FEWEST_ROWS}.")
    if not target.ranks.any():
        raise InvalidPlan("target", f"Every row has the same {quote(plan.target)}, so there is nothing to predict.")
    plan, compiled = _fit_metric(source, plan, metric, labelled, target)
    division = divide(source, plan, rows, target, np.random.default_rng([seed, 0]))
    giveaways = find_giveaways(source, plan, division)
    plan = _without_giveaways(source, plan, giveaways)
    if plan.id_column and not plan.replace_ids:
        _check_ids(source, plan, rows)
    return Preparation(source, plan, division, giveaways, _labels(plan, metric, compiled, division), seed)


def _labelled(source: Source, plan: Plan) -> np.ndarray:
    cells = Cells(source.columns[plan.target])
    return ~cells.missing | (positions(cells.values, texts(plan.labels)) >= 0)[cells.places]


def _fit_metric(
    source: Source, plan: Plan, metric: Metric, labelled: np.ndarray, target: Cells
) -> tuple[Plan, Compiled]:
    """Check every target now, where a message can name its row in the organizer's own file."""
    if plan.labels and not metric.target.takes_labels:
        raise InvalidPlan("labels", f"{metric.title} takes no list of labels.")
    report = source.report()
    try:
        params = metric.check_params(plan.metric_params)
        column = {plan.target: source.columns[plan.target]}
        compiled = metric.target.compile(Answers(column, labelled, list(plan.labels) or None, params, ",", report))
    except InvalidMetric as error:
        raise InvalidPlan("metric", str(error)) from error
    except InvalidFile as error:
        if target.ranks.max() == 1 and params.get("positive", "") is None:
            rarer = target.places[np.argmax(target.ranks == np.bincount(target.ranks).argmin())]
            chosen = replace(plan, metric_params=plan.metric_params | {"positive": target.values[int(rarer)].as_py()})
            return _fit_metric(source, chosen, metric, labelled, target)
        raise InvalidPlan("labels" if "list of labels" in str(error) else "metric", str(error)) from error
    refuse_problems(report, "metric")
    return plan, compiled


def _without_giveaways(source: Source, plan: Plan, giveaways: dict[str, Giveaway]) -> Plan:
    found = {name: giveaway for name, giveaway in giveaways.items() if name not in (ROW_ORDER, *plan.confirmed)}
    if plan.drop is None:
        # A nameless column is a row index, which would undo the shuffle.
        unwanted = (name for name in source.columns if is_unnamed(name) or (name in found and found[name].certain))
        plan = replace(plan, drop=tuple(name for name in unwanted if name not in (plan.id_column, plan.target)))
    return plan if plan.replace_ids is not None else replace(plan, replace_ids=plan.id_column in found)


def _check_ids(source: Source, plan: Plan, rows: np.ndarray) -> None:
    report = source.report(rows)
    Ids.from_cells(plan.id_column, take(source.columns[plan.id_column], rows), report)
    if report.problems:
        report.add("bad_ids", "Or choose no id column, and Podium numbers the rows.")
    refuse_problems(report, "id_column")


def _labels(plan: Plan, metric: Metric, compiled: Compiled, division: Division) -> list[str]:
    layout = compiled.layout
    if plan.labels or compiled.codes is None or not metric.target.takes_labels:
        return list(plan.labels)
    # Competitors see the list, so a class that only test rows have must not put itself on it.
    learnable = len(np.unique(compiled.codes[division.rows[~division.is_test]])) == len(layout.classes)
    return layout.classes if layout.listed or (learnable and len(layout.classes) <= MOST_LISTED_LABELS) else []
