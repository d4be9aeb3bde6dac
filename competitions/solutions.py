"""Compiling solutions and putting them in force. Replacing one mid-contest is `submissions.rescoring`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import scoring
from accounts.refusals import Refusal, invalid
from accounts.validation import check_text, storable_within
from competitions.audit import log
from competitions.metrics import metric_fields, metric_named
from competitions.models import Competition, SolutionVersion
from competitions.storage import local_path, scratch_path, store_path
from competitions.viewer import Viewer

COLUMN_OPTIONS = ("id_column", "weight_column", "group_column", "time_column")
OPTIONS = (*COLUMN_OPTIONS, "labels", "public_share")


@lru_cache(maxsize=16)
def _mapped(key: str) -> scoring.Solution:
    with local_path(key) as path:
        return scoring.Solution.load(path)


def load(version: SolutionVersion) -> scoring.Solution:
    """The compiled solution, kept warm in this process."""
    return _mapped(version.compiled_key)


def newest(competition: Competition) -> SolutionVersion | None:
    """The version that is being rescored with, or else the one in force."""
    return competition.solution_versions.order_by("id").last()


def given_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in OPTIONS if options.get(name) not in (None, "", [])}


def compile_version(
    competition: Competition,
    source_key: str,
    metric: str,
    params: dict[str, Any] | None,
    options: dict[str, Any],
    keep_split_of: SolutionVersion | None = None,
) -> SolutionVersion:
    """Compile a stored solution file. The version is not saved yet."""
    fields = metric_fields(metric, params)
    options = given_options(options)
    if not 0 < options.get("public_share", 0.5) < 1:
        raise invalid("public_share", "The public share must lie between 0 and 1.")
    for name, value in options.items():
        check_text(name, value)
    with local_path(source_key) as source, scratch_path() as compiled:
        try:
            solution = scoring.Solution.from_file(
                source,
                metric=metric_named(metric),
                seed=competition.seed,
                previous=load(keep_split_of) if keep_split_of else None,
                **options,
                **fields["metric_params"],
            )
        except (scoring.InvalidFile, scoring.InvalidMetric) as error:
            raise Refusal("invalid_solution", str(error), 400) from error
        solution.save(compiled)
        return SolutionVersion(
            competition=competition,
            source_key=source_key,
            compiled_key=store_path(competition, compiled).key,
            options=options,
            summary=storable_within(solution.summary()),
            fingerprint=solution.fingerprint(),
            **fields,
        )


def put_in_force(competition: Competition, version: SolutionVersion) -> None:
    competition.write(
        solution=version,
        metric=version.metric,
        metric_params=version.metric_params,
        higher_is_better=version.higher_is_better,
    )


def in_force(competition: Competition) -> SolutionVersion:
    if competition.solution is None:
        raise Refusal("no_solution", "The competition has no solution yet.")
    return competition.solution


def public_facts(competition: Competition) -> dict[str, Any] | None:
    """What competitors may know of the solution."""
    if competition.solution is None:
        return None
    summary = competition.solution.summary
    scored = summary["public_rows"] + summary["private_rows"]
    return {
        "submission_columns": summary["submission_columns"],
        "rows": summary["rows"],
        "weight_column": summary["weight_column"],
        # Only a list that the organizer set: one found in the solution would depend on the private rows.
        "labels": competition.solution.options.get("labels"),
        "public_percent": round(100 * summary["public_rows"] / scored),
    }


def overview(viewer: Viewer, version: SolutionVersion) -> dict[str, Any]:
    """How the solution was understood, without any of its rows."""
    viewer.require_organizer()
    return {name: value for name, value in version.summary.items() if name != "preview"}


def first_rows(viewer: Viewer) -> dict[str, Any]:
    viewer.require_organizer()
    version = in_force(viewer.competition)
    log(viewer, "solution_seen", "Looked at the first rows of the solution.")
    return version.summary["preview"]


@contextmanager
def solution_csv(viewer: Viewer) -> Iterator[Path]:
    """The solution with the split of its rows."""
    viewer.require_organizer()
    with scratch_path() as path:
        load(in_force(viewer.competition)).write_csv(path)
        log(viewer, "solution_seen", "Downloaded the solution.")
        yield path
