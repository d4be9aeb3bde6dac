"""What the organizer should know before a competition is made from their table."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scoring.buffers import take
from scoring.preparation.cells import Cells
from scoring.preparation.division import Division
from scoring.preparation.giveaways import Giveaway
from scoring.preparation.plan import ROW_ORDER, Plan
from scoring.preparation.profile import has_classes
from scoring.preparation.source import Source
from scoring.problems import count, quote, quote_all

FEWEST_PRIVATE, FEWEST_PUBLIC, FEWEST_GROUPS, FEWEST_OF_A_CLASS = 200, 50, 30, 10


@dataclass(frozen=True)
class Finding:
    # A "leak" stops the competition from being made until its `column` is confirmed. Else "warning" or "note".
    level: str
    message: str
    column: str = ""


def on_giveaways(plan: Plan, giveaways: dict[str, Giveaway]) -> Iterator[Finding]:
    for name, giveaway in giveaways.items():
        if name == ROW_ORDER:
            subject, gone, done, cure = "The order of the rows", plan.shuffle, "the rows are shuffled", "Shuffle them."
        elif name == plan.id_column:
            subject, gone = f"The id column {quote(name)}", bool(plan.replace_ids)
            done, cure = "the ids are replaced", "Replace the ids."
        else:
            subject, gone, done = f"Column {quote(name)}", name in (plan.drop or ()), "it is left out"
            cure = "Leave it out, or split by group if it stands for a person or a thing with several rows."
            cure = cure if "predicts" in giveaway.how else "Leave it out."
        if gone:
            yield Finding("note", f"{subject} {giveaway.how}, so {done}.", name)
        else:
            level = "leak" if giveaway.certain else "warning"
            cure = cure if giveaway.certain or "predicts" not in giveaway.how else "Check that it is known beforehand."
            yield Finding(level, f"{subject} {giveaway.how}. {cure}", name)


def on_sizes(plan: Plan, division: Division) -> Iterator[Finding]:
    sizes = division.sizes()
    if sizes["private"] < FEWEST_PRIVATE:
        cause = f"The final ranking rests on only {count(sizes['private'], 'private row')}, too few to tell close teams"
        # The widest 95% interval of a share.
        effect = f": an accuracy on them can be off by {98 / np.sqrt(sizes['private']):.0f} points"
        yield Finding("warning", f"{cause} apart{effect * has_classes(division.target)}. A larger test share helps.")
    elif sizes["public"] < FEWEST_PUBLIC:
        yield Finding(
            "warning", f"The public board rests on only {count(sizes['public'], 'row')}, so it is mostly luck."
        )
    for name, part in ("public", division.is_public), ("private", division.is_private):
        if not np.ptp(division.target.ranks[part]):
            yield Finding("warning", f"All {name} rows have the same target, on which many metrics are undefined.")
    if division.groups is not None and (groups := len(np.unique(division.groups[division.is_private]))) < FEWEST_GROUPS:
        cause = f"The private rows come from only {count(groups, 'group')} of {quote(plan.group_column)}"
        yield Finding("warning", f"{cause}, so the final ranking depends on which ones were drawn.")


def on_classes(division: Division) -> Iterator[Finding]:
    target = division.target
    if not has_classes(target) or target.variety > len(target) / 2:
        return
    train, private = (
        np.bincount(target.ranks[part], minlength=target.ranks.max() + 1)
        for part in (~division.is_test, division.is_private)
    )
    first_rows = np.unique(target.ranks, return_index=True)[1]

    def names(chosen: np.ndarray) -> str:
        return quote_all([target.values[int(place)].as_py() for place in target.places[first_rows[chosen]]], 5)

    if not train.all():
        yield Finding("warning", f"No training row has the target {names(train == 0)}, so nobody can learn it.")
    if (scarce := private < FEWEST_OF_A_CLASS).any() and private.sum() >= FEWEST_PRIVATE:
        cause = f"Fewer than {FEWEST_OF_A_CLASS} private rows have the target {names(scarce)}"
        yield Finding("warning", f"{cause}, so luck on those rows can decide the final ranking.")


def on_rows(source: Source, plan: Plan, division: Division) -> Iterator[Finding]:
    if unlabelled := len(source) - len(division.rows):
        left_out = take(source.columns[plan.target], np.delete(np.arange(len(source)), division.rows))
        cells = sorted(Cells(left_out).values.to_pylist())
        shown = " or ".join(quote(cell) if cell else "empty" for cell in cells)
        # Among words, NA may be North America.
        doubtful = any(cells) and not division.target.is_numeric
        fix = " If that is a class, list all the classes." * doubtful
        level = "warning" if doubtful or unlabelled > len(source) / 20 else "note"
        yield Finding(level, f"Left out of every file: {count(unlabelled, 'row')} whose target is {shown}.{fix}")
    if plan.split == "time" and division.times is not None:
        tests = np.flatnonzero(division.is_test)
        first, last = (
            quote(source.columns[plan.time_column][int(division.rows[tests[place]])].as_py())
            for place in (division.times[tests].argmin(), division.times[tests].argmax())
        )
        yield Finding("note", f"The test rows run from {first} to {last}, and all training rows are earlier.")
    if abs((share := division.is_test.mean()) - plan.test_share) > 0.1:
        yield Finding("warning", f"Rows that must stay together make the test share {share:.0%}.")
