"""The organizer's choices for a table, and a suggestion for each that they leave open."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from scoring.buffers import distinct, take
from scoring.errors import InvalidFile
from scoring.files.sheet import is_unnamed, locate, name_key
from scoring.preparation.cells import Cells
from scoring.preparation.likeness import commonest_share, spread
from scoring.preparation.profile import ColumnFacts, has_classes, has_spoilt_amounts
from scoring.preparation.source import Source
from scoring.preparation.times import DATE_ORDERS
from scoring.problems import quote, quote_all

SPLITS = {"random": "At random", "stratified": "Stratified by the target", "group": "By group", "time": "By time"}
# Stands among the confirmed columns for the order of the rows.
ROW_ORDER = "(row order)"
_TARGET_NAMES = ("target", "label", "outcome", "response", "survived", "churn", "class", "y")
_ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|uuid|key|no|nr|number|index)\.?$)|[a-z]I[dD]$")
_GROUP_NAME = re.compile("group|patient|customer|subject|user|client|household|store|site|school|policy", re.IGNORECASE)


class InvalidPlan(InvalidFile):
    """Choices that do not fit the table. `choice` names the one to change."""

    def __init__(self, choice: str, message: str) -> None:
        super().__init__(message, "invalid_plan")
        self.choice = choice


@dataclass(frozen=True)
class Plan:
    target: str
    # Empty if the table has none.
    id_column: str
    metric: str
    split: str
    group_column: str
    time_column: str
    metric_params: dict[str, Any] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    # Empty: like `split`.
    public_split: str = ""
    test_share: float = 0.3
    public_share: float = 0.3
    date_order: str = ""
    shuffle: bool = True
    # None leaves these two to `prepare`, which takes out whatever gives the target away.
    drop: tuple[str, ...] | None = None
    replace_ids: bool | None = None
    # The columns, and ROW_ORDER, that may give the target away.
    confirmed: tuple[str, ...] = ()

    @property
    def splits(self) -> tuple[str, str]:
        return self.split, self.public_split or self.split


def suggest(source: Source, **given: Any) -> Plan:
    """A plan that has what is `given`, with column names as the table spells them."""
    for choice in given.keys() & {"target", "id_column", "group_column", "time_column"}:
        given[choice] = given[choice] and _column(source, choice, given[choice])
    for choice in given.keys() & {"drop", "confirmed"}:
        given[choice] = tuple(name if name == ROW_ORDER else _column(source, choice, name) for name in given[choice])
    target = given.get("target") or _likely_target(source, given.get("id_column"))
    others = [facts for facts in source.facts if facts.name != target]
    id_column = given["id_column"] if "id_column" in given else _likely_id(source, others)
    dates = [facts.name for facts in others if facts.kind == "date"]
    groups = [facts.name for facts in others if facts.name != id_column and _could_group(facts)]
    cells = Cells(take(source.columns[target], spread(len(source), 100_000)))
    metric = _fitting_metric(cells, len(given.get("labels", ())))
    split = "time" if id_column in dates else "stratified" if has_classes(cells) else "random"
    time_column = id_column if id_column in dates else next(iter(dates), "")
    suggested = Plan(target, id_column, metric, split, next(iter(groups), ""), time_column)
    given.update(target=target, labels=tuple(given.get("labels", ())))
    return replace(suggested, **given)


def check(plan: Plan) -> None:
    if plan.id_column == plan.target:
        raise InvalidPlan("id_column", "The id column and the target must be different columns.")
    if plan.id_column in (plan.drop or ()):
        raise InvalidPlan("drop", f"{quote(plan.id_column)} is the id column. To hide it, replace the ids.")
    for choice, share in ("test_share", plan.test_share), ("public_share", plan.public_share):
        if not 0 < share < 1:
            raise InvalidPlan(choice, "A share must lie between 0 and 1.")
    for choice, split in zip(("split", "public_split"), plan.splits, strict=True):
        if split not in SPLITS:
            raise InvalidPlan(choice, f"A split is one of {quote_all(list(SPLITS))}.")
    for split, name in ("group", plan.group_column), ("time", plan.time_column):
        if split in plan.splits and name in ("", plan.target):
            raise InvalidPlan(f"{split}_column", f"To split by {split}, choose a {split} column other than the target.")
    if plan.date_order not in ("", *DATE_ORDERS):
        raise InvalidPlan("date_order", f"The order of a date is one of {quote_all(list(DATE_ORDERS))}.")


def _column(source: Source, choice: str, name: str) -> str:
    names = list(source.columns)
    places = locate(names, (name,))[0]
    if len(places) != 1:
        raise InvalidPlan(choice, f"The table has no column {quote(name)}: its header reads {quote_all(names)}.")
    return names[places[0]]


def _likely_target(source: Source, id_column: str | None) -> str:
    """One with a telling name, or else the last that could be predicted."""
    free = [facts for facts in source.facts if facts.name != id_column]
    varied = [facts for facts in free if facts.variety > 1 and facts.kind in ("number", "number and text", "category")]
    varied = [facts for facts in varied if not _ID_NAME.search(facts.name) and not is_unnamed(facts.name)] or free
    keys = {name_key(facts.name): facts.name for facts in varied}
    # Beside an x, a y is a coordinate unless it comes last.
    names = [name for name in _TARGET_NAMES if name in keys and not (name == "y" and "x" in keys)]
    return keys[names[0]] if names else varied[-1].name


def _likely_id(source: Source, others: list[ColumnFacts]) -> str:
    unique = [facts for facts in others if facts.unique and (facts.whole or facts.kind in ("text", "date"))]
    named = [facts for facts in unique if _ID_NAME.search(facts.name) and not is_unnamed(facts.name)]
    first = [facts for facts in unique if facts is source.facts[0] and _looks_like_ids(source, facts)]
    for facts in [*sorted(named, key=lambda facts: name_key(facts.name) != "id"), *first]:
        if len(distinct(source.columns[facts.name])[0]) == len(source):
            return facts.name
    return ""


def _looks_like_ids(source: Source, facts: ColumnFacts) -> bool:
    """Running numbers, dates and codes do; amounts and sentences do not."""
    if facts.kind == "number":
        numbers = Cells(source.columns[facts.name]).numbers
        return not is_unnamed(facts.name) and bool(np.ptp(numbers) < 1.5 * len(numbers))
    return facts.kind == "date" or not any(" " in example for example in facts.examples)


def _could_group(facts: ColumnFacts) -> bool:
    named = _ID_NAME.search(facts.name) or _GROUP_NAME.search(facts.name)
    return bool(named) and not facts.unique and facts.variety > 2


def _fitting_metric(target: Cells, listed_classes: int) -> str:
    present = ~target.missing
    if (listed_classes or target.variety) == 2:
        return "auc"
    # Its refusal then names the cells that are no numbers.
    if has_spoilt_amounts(target) and not listed_classes:
        return "rmse"
    if not has_classes(target) and not listed_classes:
        numbers = target.numbers[present] / np.abs(target.numbers[present]).max()
        # Prices and the like: errors on the few large values would decide everything.
        skewed = numbers.min() > 0 and ((numbers - numbers.mean()) ** 3).mean() > numbers.std() ** 3
        return "rmsle" if skewed else "rmse"
    if not present.any() or target.variety > present.sum() / 2:
        return "levenshtein"
    balanced = commonest_share(target.ranks[present]) < min(0.6, 3 / target.variety)
    return "accuracy" if balanced else "f1_macro"
