"""Metrics written in Python in Kaggle's convention, which run only in a child process."""

import ast
import json
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from scoring.children.launch import ChildFailed, run_script
from scoring.errors import InvalidMetric, MetricFailure, ParticipantVisibleError
from scoring.metrics.base import Metric, Parameter, Params, number
from scoring.targets.frames import Frames

SECONDS = 120.0
MEMORY_BYTES = 4 << 30
LONGEST_SOURCE = 200_000

# Arguments of score() that share a name with an option of `Solution.from_file` are set under another.
_OPTIONS = "cls path metric id_column weight_column group_column time_column labels public_share seed previous"
_PARAMETER_NAMES = {name: f"score_{name}" for name in _OPTIONS.split()}
_ARGUMENT_NAMES = {parameter: argument for argument, parameter in _PARAMETER_NAMES.items()}
_COLUMNS = Parameter(
    "submission_columns", None, "The columns of a submission after the id, with commas. By default, the solution's."
)


def check_custom_source(source: str) -> None:
    """Raise InvalidMetric unless the source compiles and defines a usable `score`. Nothing in it is run."""
    _score_function(source)


def custom_metric(name: str, source: str, higher_is_better: bool) -> Metric:
    function = _score_function(source)
    summary = " ".join((ast.get_docstring(function) or "").split("\n\n")[0].split())
    return Metric(
        name=name,
        title=name,
        family="Custom",
        higher_is_better=higher_is_better,
        description="A metric written for this site." if not summary or ">>>" in summary else summary,
        formula="",
        example="",
        target=Frames(),
        form=None,
        parameters=(*_parameters(function), _COLUMNS),
        source=source,
    )


def _score_function(source: str) -> ast.FunctionDef:
    if len(source) > LONGEST_SOURCE:
        raise InvalidMetric(f"The source is longer than {LONGEST_SOURCE:,} characters.")
    try:
        compile(source, "metric.py", "exec", dont_inherit=True)
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InvalidMetric(f"The source does not compile: {error}.") from error
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == "score"]
    if not functions or (len(functions[-1].args.posonlyargs + functions[-1].args.args) < 3):
        raise InvalidMetric("The source must define score(solution, submission, row_id_column_name).")
    return functions[-1]


def _parameters(function: ast.FunctionDef) -> Iterator[Parameter]:
    """The arguments after the third. Where the default is None or no plain literal, the function keeps its own."""
    arguments = function.args
    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    for argument, node in zip(positional[3:] + arguments.kwonlyargs, defaults[3:] + arguments.kw_defaults, strict=True):
        try:
            default = None if node is None else ast.literal_eval(node)
        except (ValueError, TypeError):
            default = None
        converters = {bool: _boolean, int: _literal, float: number("a number", math.isfinite), str: str}
        shown = default if type(default) in converters else None
        name = _PARAMETER_NAMES.get(argument.arg, argument.arg)
        yield Parameter(name, shown, "An argument of score().", converters.get(type(default), _literal))


def _boolean(value: Any) -> bool:
    if str(value).lower() not in ("true", "false", "1", "0"):
        raise ValueError("true or false")
    return str(value).lower() in ("true", "1")


def _literal(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return value


def run_custom(source: str, solution: pa.Table, submission: pa.Table, params: Params) -> float:
    """Score one split, whose tables start with the id column. Raises ParticipantVisibleError or MetricFailure."""
    given = {
        _ARGUMENT_NAMES.get(name, name): value
        for name, value in params.items()
        if value is not None and name != _COLUMNS.name
    }
    with tempfile.TemporaryDirectory(prefix="podium-metric-") as name:
        folder = Path(name)
        request = {"source": source, "id_column": solution.column_names[0], "params": given}
        (folder / "request.json").write_text(json.dumps(request))
        for role, table in ("solution", solution), ("submission", submission):
            with pa.ipc.new_file(str(folder / f"{role}.arrow"), table.schema) as writer:
                writer.write_table(table)
        try:
            run_script("run_metric.py", folder, seconds=SECONDS, memory=MEMORY_BYTES)
            result = json.loads((folder / "result.json").read_text())
        except ChildFailed as error:
            raise MetricFailure(f"The metric {error}.") from error
        except FileNotFoundError as error:
            raise MetricFailure("The metric ended its process without returning a score.") from error
    if "refusal" in result:
        raise ParticipantVisibleError(result["refusal"] or "The metric refused this submission.")
    if "failure" in result:
        raise MetricFailure(f"The metric raised an error.\n{result['failure']}")
    if not math.isfinite(result["score"]):
        raise MetricFailure(f"The metric returned {result['score']}, which cannot be ranked.")
    return float(result["score"])
