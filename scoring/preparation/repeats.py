"""Test rows whose answer can be looked up, because a training row is the same in every published column."""

import numpy as np

from scoring.buffers import distinct, take
from scoring.preparation.division import Division
from scoring.preparation.likeness import Likeness, information, skill
from scoring.preparation.source import Source


def repeated_test_rows(source: Source, features: list[str], division: Division) -> int:
    """Rows that merely coincide, as in a table of a few categories, differ in their targets and do not count."""
    variety = {facts.name: facts.variety for facts in source.facts}
    rows, twins = np.arange(len(division.rows)), np.zeros(len(division.rows), np.int64)
    # The most varied column first: it usually leaves no row to look at again.
    for name in sorted(features, key=variety.__getitem__, reverse=True):
        values, codes = distinct(take(source.columns[name], division.rows[rows]))
        twins = np.unique(twins * len(values) + codes, return_inverse=True)[1]
        tests = np.bincount(twins, division.is_test[rows])
        on_both_sides = ((tests > 0) & (tests < np.bincount(twins)))[twins]
        rows, twins = rows[on_both_sides], twins[on_both_sides]
        if not len(rows):
            return 0
    is_test, targets = division.is_test[rows], division.target.ranks[rows]
    known = np.zeros(twins.max() + 1, np.int64)
    known[twins[~is_test]] = targets[~is_test]
    truth = targets[is_test]
    agreeing = (known[twins[is_test]] == truth).mean()
    return len(truth) if Likeness(len(truth), skill(agreeing, truth), information(truth)).is_copy else 0
