"""Works out a solution's classes from its label column."""

import re

import numpy as np

from scoring.buffers import Column, distinct, take, texts
from scoring.errors import InvalidFile
from scoring.problems import quote, quote_all
from scoring.targets.base import Answers, Compiled, Layout
from scoring.values.labels import is_fraction, is_numeric, label_key, label_order
from scoring.values.text import NOT_A_NUMBER

NEGATIVE_POSITIVE = [("0", "1"), ("-1", "1"), ("no", "yes"), ("n", "y"), ("f", "t"), ("negative", "positive")]
_ENOUGH_TO_TELL_A_STRAY = 100


def spelling_counts(classes: list[str]) -> bool:
    """Only where the organizer has listed two labels that differ in nothing else, such as a and A, or 1.1 and 1.10."""
    return len({label_key(label) for label in classes}) < len(classes)


def is_missing(key: str) -> bool:
    return bool(re.fullmatch(NOT_A_NUMBER, key))


def compile_classes(answers: Answers, name: str, cells: Column, binary: bool = False) -> Compiled:
    """Codes count from 0 in the order of the classes, and -1 marks an ignored row. If `binary`, 1 is positive."""
    report = answers.report
    values, rows = distinct(cells)
    spellings = [value.strip() for value in values.to_pylist()]
    used = np.bincount(rows[answers.scored], minlength=len(spellings)) > 0
    classes = _listed(answers.labels) if answers.labels else _found(name, spellings, used)
    listed = bool(answers.labels) or len(classes) == 2
    if binary:
        classes, listed = _positive_last(name, classes, answers.params.get("positive")), True
    exact = spelling_counts(classes)
    code_of = {label_key(label, exact): code for code, label in enumerate(classes)}
    keys = [label_key(spelling, exact) for spelling in spellings]
    codes = np.array([code_of.get(key, -1) for key in keys], np.int32)[rows]
    empty = np.array([not key for key in keys])[rows]
    report.cells("empty_values", name, answers.scored & empty, "with no value", None)
    outside = answers.scored & ~empty & (codes < 0)
    if answers.labels:
        report.cells("unknown_labels", name, outside, f"with a label other than {quote_all(classes)}", cells)
    else:
        fix = "If that is a class, give the list of labels."
        report.cells("missing_values", name, outside, "with a missing value among numeric labels", cells, fix)
        words = answers.scored & (codes >= 0) & ~np.array(list(map(is_numeric, keys)))[rows]
        if words.sum() == 1 and answers.scored.sum() >= _ENOUGH_TO_TELL_A_STRAY:
            report.cells("unknown_labels", name, words, "with a word among numeric labels", cells, fix)
    return Compiled(Layout([name], classes, listed), [take(texts(spellings), rows)], codes)


def _listed(labels: list[str]) -> list[str]:
    classes = [str(label).strip() for label in labels]
    if not all(classes) or len({label_key(label, exact=True) for label in classes}) < len(classes):
        raise InvalidFile(f"The list of labels, {quote_all(classes)}, has an empty or repeated one.", "bad_labels")
    return classes


def _found(name: str, spellings: list[str], used: np.ndarray) -> list[str]:
    found: dict[str, str] = {}
    ordered = sorted((text for text, use in zip(spellings, used, strict=True) if use and text), key=_plainest)
    keys = list(map(label_key, ordered))
    present = [key for key in keys if not is_missing(key)]
    numeric = bool(present) and all(map(is_numeric, present))
    # Among whole numbers 1.0 is 1. Among codes, 1.1 and 1.10 may be two classes.
    whole_numbers = numeric and not any(map(is_fraction, present))
    for key, spelling in zip(keys, ordered, strict=True):
        first = found.setdefault(key, spelling)
        if not whole_numbers and label_key(first, exact=True) != label_key(spelling, exact=True):
            cause = f"Column {quote(name)} has both {quote(first)} and {quote(spelling)}."
            fix = "Give the list of labels, with one of them if they are the same class and both if they are not."
            raise InvalidFile(f"{cause} {fix}", "ambiguous_labels")
    keys = list(set(present) if numeric else found)
    return [key if is_numeric(found[key]) else found[key] for key in sorted(keys, key=label_order)]


def _plainest(spelling: str) -> tuple[int, str]:
    return len(spelling), spelling


def _positive_last(name: str, classes: list[str], positive: str | None) -> list[str]:
    keys = [label_key(label, spelling_counts(classes)) for label in classes]
    if keys in ([], ["0"], ["1"]):
        classes = keys = ["0", "1"]
    if len(classes) != 2:
        cause = f"This metric needs two classes, but column {quote(name)} has {len(classes):,}: {quote_all(classes)}."
        raise InvalidFile(cause, "undefined_metric")
    if positive is None:
        key = next((pair[1] for pair in NEGATIVE_POSITIVE if set(pair) == set(keys)), None)
    else:
        key = label_key(positive, spelling_counts(classes))
    if key not in keys:
        fix = f'Set the metric\'s parameter "positive" to {quote(classes[0])} or {quote(classes[1])}.'
        raise InvalidFile(f"It is not clear which class in column {quote(name)} is positive. {fix}", "ambiguous_labels")
    return classes if key == keys[1] else classes[::-1]
